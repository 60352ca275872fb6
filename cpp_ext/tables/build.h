// From a word-aligned corpus to its tables, as text or stored.
#pragma once

#include "tables/extraction.h"
#include "tables/lexicon_text.h"
#include "tables/text_writer.h"

namespace hybrid_mt {

struct BuildOptions {
  ExtractionOptions extraction;
  bool good_turing = true;
};

// Returns the number of phrase pairs.
size_t build_text_tables(const AlignedCorpus& corpus, const BuildOptions& options,
                         const TableSinks& table_sinks, const LexiconSinks& lexicon_sinks,
                         const Workers& workers);

TableContents build_table(const AlignedCorpus& corpus, const BuildOptions& options,
                          const Workers& workers);

}  // namespace hybrid_mt
