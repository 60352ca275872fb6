// The arithmetic of one network, with its first layer precomputed.
#pragma once

#include "nnjm/narrow_network.h"

namespace hybrid_mt {

// A model's source row holds those of its networks side by side, and this one's is at `offset`.
class NetworkScorer {
 public:
  NetworkScorer(const StoredNetwork& stored, const Kernel& kernel, size_t offset, WordId null);

  size_t row_size() const { return row_size_; }
  const StoredNetwork& stored() const { return stored_; }

  // As in JointModel. `rows` has `count` source rows of `model_row_size` floats.
  void window_rows(const WordId* windows, size_t count, size_t stride, float* rows,
                   size_t model_row_size) const;
  float score(const float* source_row, const WordId* history, WordId word) const;

  bool has_narrow_form() const { return narrow_ != nullptr; }  // Which the next two need.
  void convert_source_row(const float* row, int16_t* narrow) const {
    narrow_->convert_source_row(row + offset_, narrow + offset_);
  }
  float score(const int16_t* source_row, const WordId* history, WordId word) const {
    return narrow_->score(source_row + offset_, history, word);
  }

  // The activations that the output layer reads: padded(last_hidden_size()) floats.
  void last_hidden_layer(const float* source_row, const WordId* history, float* output) const;

 private:
  void gather_rows(const float* source_row, const WordId* history, const float** rows) const;
  float score_two_layers(const float* source_row, const WordId* history, WordId word) const;

  const StoredNetwork& stored_;
  const Kernel& kernel_;
  size_t offset_;
  size_t row_size_;
  WordId null_;
  WordRows history_rows_;
  std::unique_ptr<NarrowNetwork> narrow_;
};

}  // namespace hybrid_mt
