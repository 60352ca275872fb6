// A network's lookups in 16-bit integers: half the memory traffic, and twice the units per
// instruction. The scales come from bounds that hold for any words, so no sum can overflow.
#pragma once

#include <memory>

#include "nnjm/aligned_floats.h"
#include "nnjm/word_rows.h"

namespace hybrid_mt {

class NarrowNetwork {
 public:
  // Null unless the network has one layer of rectifiers, whose inputs 16 bits resolve finely.
  static std::unique_ptr<NarrowNetwork> of(const StoredNetwork& stored, const Kernel& kernel,
                                           WordId null);

  void convert_source_row(const float* row, int16_t* narrow) const {
    kernel_.narrow(row, steps_per_unit_, width_, narrow);
  }

  float score(const int16_t* source_row, const WordId* history, WordId word) const {
    const int16_t* rows[kMaxHistoryLength + 1];
    rows[0] = source_row;
    for (size_t slot = 0; slot < history_length_; ++slot) {
      const WordId earlier = history[slot] == kNoWord ? null_ : history[slot];
      rows[slot + 1] = rows_.of<int16_t>(earlier) + (slot + 1) * width_;
    }
    const int16_t* weights = rows_.of<int16_t>(word);
    const Output output = outputs_[word];
    return output.bias +
           output.scale * kernel_.score_narrow(rows, history_length_ + 1, width_, weights);
  }

 private:
  struct Output {
    float scale;
    float bias;
  };

  NarrowNetwork(const StoredNetwork& stored, const Kernel& kernel, WordId null, float bound);
  void fill(WordId first, size_t count, int16_t* rows);

  const StoredNetwork& stored_;
  const Kernel& kernel_;
  const WordId null_;
  const size_t width_;
  const size_t history_length_;
  const float steps_per_unit_;
  WordRows rows_;  // A word's output weights, then its row for each history slot.
  std::vector<Output> outputs_;
  AlignedFloats unconverted_;
};

}  // namespace hybrid_mt
