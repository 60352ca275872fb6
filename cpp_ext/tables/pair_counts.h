// A corpus's phrase pairs, sorted so that counting them is reading them in order.
#pragma once

#include <array>
#include <vector>

#include "tables/extraction.h"
#include "tables/spooled_rows.h"

namespace hybrid_mt {

inline constexpr size_t kDiscountedCounts = 8;  // By Good-Turing smoothing.

struct CountedOccurrence : Occurrence {
  uint32_t target_id;  // Target phrases are numbered in sorted order.
  uint32_t target_count;
};

struct PairCounts {
  // Neighbouring source phrases: a piece of work that one thread can score alone.
  struct Block {
    size_t bucket;
    size_t begin;
    size_t end;
    size_t pair_count = 0;
    size_t source_count = 0;
  };

  std::vector<CountedOccurrence> read(const Block& block) const {
    return buckets[block.bucket].read(block.begin, block.end);
  }

  // By source phrase, target phrase and links. Those of one source phrase have the same `source`.
  std::vector<Spool<CountedOccurrence>> buckets;
  std::vector<Block> blocks;
  RowPool<PhraseLink> links;
  std::array<size_t, kDiscountedCounts + 2> pairs_with_count{};
};

// Finding no pair at all is an error. `targets`, if given, gets the target phrases by id.
PairCounts count_pairs(const AlignedCorpus& corpus, const ExtractionOptions& options,
                       PageStore& pages, SpooledRows<WordId>* targets, const Workers& workers);

}  // namespace hybrid_mt
