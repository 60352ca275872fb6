// The joint-model scorer, with its first layer precomputed.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "nnjm/aligned_floats.h"
#include "nnjm/history_table.h"
#include "nnjm/model_file.h"

namespace hybrid_mt {

// Thread-safe when const. Ids are not checked here: they must come from this model.
class JointModel {
 public:
  explicit JointModel(const std::string& path);

  size_t source_radius() const { return stored_.shape.source_radius; }
  size_t history_length() const { return stored_.shape.history_length; }
  size_t row_size() const { return row_size_; }

  // For text: unknown words, and words spelled like markers, get the unknown class.
  WordId source_id(std::string_view word) const { return stored_.source.text_id(word); }
  WordId target_id(std::string_view word) const { return stored_.target.text_id(word); }
  WordId target_start() const { return target_start_; }
  WordId target_end() const { return target_end_; }

  // The bias plus the window's terms, for every position of the sentence and one more centred on
  // its </s>: (size + 1) rows of row_size() floats.
  void source_rows(std::span<const WordId> sentence, AlignedFloats& rows) const;

  // The same for `count` windows that start `stride` ids apart.
  void window_rows(const WordId* windows, size_t count, size_t stride, AlignedFloats& rows) const;

  // The raw score s(word | window, history). The history has history_length() ids, oldest first;
  // kNoWord means "not known yet", and contributes <null>'s row for that slot.
  float score(const float* source_row, const WordId* history, WordId word) const;

  // The activations that the output layer reads: padded(last_hidden_size()) floats.
  void last_hidden_layer(const float* source_row, const WordId* history, float* output) const;

  const JointModelFile& stored() const { return stored_; }
  const Kernel& kernel() const { return kernel_; }

 private:
  void gather_rows(const float* source_row, const WordId* history, const float** rows) const;
  float score_two_layers(const float* source_row, const WordId* history, WordId word) const;

  const Kernel& kernel_;
  JointModelFile stored_;
  HistoryTable history_table_;
  size_t row_size_;
  WordId target_start_;
  WordId target_end_;
  WordId target_null_;
};

}  // namespace hybrid_mt
