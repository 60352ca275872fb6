// From a word-aligned corpus to its tables, as text or stored.
#pragma once

#include "tables/extraction.h"
#include "tables/lexicon_text.h"
#include "tables/text_writer.h"

namespace hybrid_mt {

struct BuildOptions {
  ExtractionOptions extraction;
  bool good_turing = true;
  Scratch scratch;  // For the phrase pairs. The corpus and the word tables are held besides.
};

// Returns the number of phrase pairs.
size_t build_text_tables(const AlignedCorpus& corpus, const BuildOptions& options,
                         const TableSinks& table_sinks, const LexiconSinks& lexicon_sinks,
                         const Workers& workers);

// Likewise.
size_t build_stored_table(const AlignedCorpus& corpus, const BuildOptions& options,
                          const std::string& path, const Workers& workers);

}  // namespace hybrid_mt
