#pragma once

#include "common/text_io.h"
#include "tables/lexicon.h"

namespace hybrid_mt {

// A real word that is spelled like the empty word is escaped.
inline constexpr std::string_view kEmptyWord = "NULL";
inline constexpr std::string_view kEscapedEmptyWord = "&#78;ULL";

// By a Lexicon's word ids.
std::vector<std::string_view> lexicon_spellings(const Vocabulary& vocabulary);

// lex.f2e has lines of "target source p(target|source)"; lex.counts.f2e has "target source
// joint-count source-count". The e2f files swap the sides.
struct LexiconSinks {
  TextSink f2e;
  TextSink e2f;
  TextSink counts_f2e;
  TextSink counts_e2f;
};

// In sorted order.
void write_lexicon(const AlignedCorpus& corpus, const Lexicon& lexicon, const LexiconSinks& sinks,
                   const Workers& workers);

}  // namespace hybrid_mt
