#pragma once

#include "nnjm/joint_model.h"

namespace hybrid_mt {

// Scores whole n-grams, a block at a time, and can take the softmax that the decoder does without.
class BlockScorer {
 public:
  // A block's hidden layers make one panel, so the output weights are read once for all of them.
  static constexpr size_t kSize = kPanelWidth;

  explicit BlockScorer(const JointModel& model);

  // At most kSize n-grams. `log_partitions` may be null. Taking one from its score leaves the
  // log-probability, for which each component of a mixture is normalised on its own.
  void score(const WordId* ngrams, size_t count, float* scores, float* log_partitions);

 private:
  const float* source_row(size_t i) const { return &source_rows_[i * model_.row_size()]; }
  void add_every_word(const NetworkScorer& network, const WordId* ngrams, size_t count);
  void log_sum_columns(size_t count, float* log_sums) const;

  const JointModel& model_;
  size_t order_;
  size_t window_;
  AlignedFloats source_rows_, hidden_, panel_, products_;
  AlignedFloats word_scores_;  // A row per word, a column per n-gram.
};

}  // namespace hybrid_mt
