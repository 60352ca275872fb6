#pragma once

#include "nnjm/joint_model.h"

namespace hybrid_mt {

// A model that has no 16-bit form is always scored exactly.
enum class Precision { kExact, kNarrow };

// One source sentence's share of the hidden layer, and lookups against it.
class SourceRows {
 public:
  SourceRows(const JointModel& model, std::span<const WordId> sentence, Precision precision)
      : model_(model) {
    model.source_rows(sentence, exact_);
    if (precision == Precision::kNarrow && model.has_narrow_form()) {
      model.convert_source_rows(exact_, narrow_);
    }
  }

  // The position may be one past the last word, for </s>.
  float score(size_t position, const WordId* history, WordId word) const {
    const size_t start = position * model_.row_size();
    return narrow_.empty() ? model_.score(&exact_[start], history, word)
                           : model_.score(&narrow_[start], history, word);
  }

 private:
  const JointModel& model_;
  AlignedFloats exact_;
  AlignedShorts narrow_;
};

}  // namespace hybrid_mt
