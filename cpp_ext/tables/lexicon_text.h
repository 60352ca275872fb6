#pragma once

#include "common/text_io.h"
#include "tables/lexicon.h"

namespace hybrid_mt {

// lex.f2e has lines of "target source p(target|source)"; lex.counts.f2e has "target source
// joint-count source-count". The e2f files swap the sides.
struct LexiconSinks {
  TextSink f2e;
  TextSink e2f;
  TextSink counts_f2e;
  TextSink counts_e2f;
};

// In sorted order. The empty word is written NULL, so a real word of that spelling is escaped.
void write_lexicon(const AlignedCorpus& corpus, const Lexicon& lexicon, const LexiconSinks& sinks,
                   const Workers& workers);

}  // namespace hybrid_mt
