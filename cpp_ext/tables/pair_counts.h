// A corpus's phrase pairs, sorted so that counting them is reading them in order.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "tables/extraction.h"

namespace hybrid_mt {

inline constexpr size_t kDiscountedCounts = 8;  // By Good-Turing smoothing.

struct PairCounts {
  // Neighbouring source phrases: a piece of work that one thread can score alone.
  struct Block {
    std::span<const Occurrence> occurrences;
    size_t pair_count = 0;
    size_t source_count = 0;
    size_t source_word_count = 0;
  };

  // By source phrase, target phrase and links. Those of one source phrase have the same `source`,
  // and `target` is a row of `targets`.
  Batches<Occurrence> occurrences;
  std::vector<Block> blocks;
  RowPool<PhraseLink> links;
  Rows<WordId> targets;
  std::vector<uint32_t> target_counts;
  std::array<size_t, kDiscountedCounts + 2> pairs_with_count{};
};

// Finding no pair at all is an error.
PairCounts count_pairs(const AlignedCorpus& corpus, const ExtractionOptions& options,
                       const Workers& workers);

}  // namespace hybrid_mt
