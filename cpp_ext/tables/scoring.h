// Moses's four phrase scores and its wbe-msd-bidirectional-fe reordering scores.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "tables/lexicon.h"
#include "tables/pair_counts.h"

namespace hybrid_mt {

inline constexpr double kOrientationSmoothing = 0.5;  // Added to each count.

// What each count is multiplied by, given how many pairs have it. The last count gets no factor.
std::vector<double> good_turing_discounts(std::span<const size_t> pairs_with_count);

struct ScoredPair {
  std::span<const WordId> source;
  std::span<const WordId> target;
  uint32_t target_id;  // Rows of the PairCounts.
  uint32_t links;
  std::array<double, 4> probabilities;  // p(s|t), lex(s|t), p(t|s), lex(t|s).
  std::array<double, 3> counts;         // Of the target, the source and the pair.
  // Each Orientation's probability against the previous phrase, then against the next.
  std::array<double, kReorderingScoreCount> reordering;
};

// Borrows its arguments.
class PairScorer {
 public:
  PairScorer(const AlignedCorpus& corpus, const Lexicon& lexicon, const PairCounts& counts,
             bool good_turing);

  // In sorted order. The pairs of one source phrase share one `source` span.
  std::vector<ScoredPair> score(const PairCounts::Block& block) const;

 private:
  ScoredPair score_pair(std::span<const CountedOccurrence> pair, size_t source_count) const;

  std::span<const WordId> source_words_;
  std::span<const WordId> target_words_;
  const Lexicon& lexicon_;
  const PairCounts& counts_;
  std::vector<double> discounts_;  // By count. Greater counts are not discounted.
};

}  // namespace hybrid_mt
