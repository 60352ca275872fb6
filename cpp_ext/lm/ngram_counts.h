#pragma once

#include <cstdint>
#include <vector>

#include "common/corpus.h"
#include "common/parallel.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

struct NgramCount {
  uint32_t count;
  uint32_t suffix;  // Index of the n-gram without its first word, one level down.
};

struct NgramCounts {
  NgramList list;  // Each level is sorted by context, then word. Probabilities are not set.
  std::vector<std::vector<NgramCount>> levels;  // In step with list.levels.
};

// Counts the n-grams of the sentences, each between one <s> and one </s>.
NgramCounts count_ngrams(const IndexedText& text, size_t order, size_t threads,
                         const Progress& progress = {});

}  // namespace hybrid_mt
