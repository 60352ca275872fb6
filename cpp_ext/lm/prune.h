#pragma once

#include "common/corpus.h"
#include "lm/ngram_model.h"

namespace hybrid_mt {

// Keeps an n-gram of more than `always_kept` words only if it occurs in `own`, or twice in `other`.
// Those that stay keep their probabilities, and the back-off weights take up the rest.
NgramList without_rare_ngrams(const NgramModel& model, const IndexedText& own,
                              const IndexedText& other, size_t always_kept, size_t threads);

}  // namespace hybrid_mt
