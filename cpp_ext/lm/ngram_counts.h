#pragma once

#include <cstdint>
#include <vector>

#include "common/corpus.h"
#include "common/spool.h"
#include "common/workers.h"

namespace hybrid_mt {

// A unigram's index is its word, and both its other indexes are 0.
struct NgramCount {
  uint32_t context;  // Index of the n-gram without its last word, one level down.
  uint32_t suffix;   // Likewise, without its first word.
  uint32_t count;
};

struct LevelCounts {
  explicit LevelCounts(PageStore& pages) : ngrams(pages) {}

  Spool<NgramCount> ngrams;       // By context, then last word.
  std::vector<size_t> bounds{0};  // Of pieces that are not empty, and split no context.
};

struct NgramCounts {
  Vocabulary vocabulary;
  std::vector<LevelCounts> levels;
};

// Counts the n-grams of the sentences, each between one <s> and one </s>.
NgramCounts count_ngrams(const IndexedText& text, size_t order, PageStore& pages,
                         const Workers& workers);

}  // namespace hybrid_mt
