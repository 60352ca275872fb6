#include "nnjm/network_scorer.h"

#include <algorithm>

#include "nnjm/aligned_floats.h"

namespace hybrid_mt {

NetworkScorer::NetworkScorer(const StoredNetwork& stored, const Kernel& kernel, size_t offset,
                             WordId null)
    : stored_(stored),
      kernel_(kernel),
      offset_(offset),
      row_size_(padded(stored.shape.hidden_size)),
      null_(null),
      history_rows_(stored.target_size(), stored.shape.history_length * row_size_ * sizeof(float),
                    [&stored, &kernel](WordId first, size_t count, void* rows) {
                      history_rows(stored, kernel, first, count, static_cast<float*>(rows));
                    }),
      narrow_(NarrowNetwork::of(stored, kernel, null)) {}

void NetworkScorer::window_rows(const WordId* windows, size_t count, size_t stride, float* rows,
                                size_t model_row_size) const {
  const size_t embedding = stored_.shape.embedding_size, window = stored_.shape.window_size();
  // Overlapping windows share their embeddings; ids between separate ones are passed over.
  const size_t step = std::min(stride, window);
  std::vector<float> input(((count - 1) * step + window) * embedding);
  for (size_t i = 0; i < count; ++i) {
    for (size_t slot = i == 0 ? 0 : window - step; slot < window; ++slot) {
      std::copy_n(&stored_.source_embeddings[windows[i * stride + slot] * embedding], embedding,
                  &input[(i * step + slot) * embedding]);
    }
  }
  kernel_.multiply({.input = input.data(),
                    .input_stride = step * embedding,
                    .count = count,
                    .depth = window * embedding,
                    .panels = stored_.window_weights.data(),
                    .width = row_size_,
                    .bias = stored_.hidden_biases.data(),
                    .output = rows + offset_,
                    .output_stride = model_row_size});
}

inline void NetworkScorer::gather_rows(const float* source_row, const WordId* history,
                                       const float** rows) const {
  rows[0] = source_row + offset_;
  for (size_t slot = 0, length = stored_.shape.history_length; slot < length; ++slot) {
    const WordId word = history[slot] == kNoWord ? null_ : history[slot];
    rows[slot + 1] = history_rows_.of<float>(word) + slot * row_size_;
  }
}

float NetworkScorer::score(const float* source_row, const WordId* history, WordId word) const {
  if (stored_.shape.second_hidden_size > 0) return score_two_layers(source_row, history, word);
  const float* rows[kMaxHistoryLength + 1];
  gather_rows(source_row, history, rows);
  return stored_.output_biases[word] + kernel_.score(stored_.shape.activation, rows,
                                                     stored_.shape.history_length + 1, row_size_,
                                                     &stored_.output_weights[word * row_size_]);
}

float NetworkScorer::score_two_layers(const float* source_row, const WordId* history,
                                      WordId word) const {
  const size_t width = stored_.second_biases.size();
  thread_local AlignedFloats hidden;
  hidden.resize(width);
  last_hidden_layer(source_row, history, hidden.data());
  const float* row = hidden.data();
  return stored_.output_biases[word] + kernel_.score(Activation::kIdentity, &row, 1, width,
                                                     &stored_.output_weights[word * width]);
}

void NetworkScorer::last_hidden_layer(const float* source_row, const WordId* history,
                                      float* output) const {
  const JointShape& shape = stored_.shape;
  const float* rows[kMaxHistoryLength + 1];
  gather_rows(source_row, history, rows);
  if (shape.second_hidden_size == 0) {
    kernel_.activate(shape.activation, rows, stored_.shape.history_length + 1, row_size_, output);
    return;
  }
  thread_local AlignedFloats first;
  first.resize(row_size_);
  kernel_.activate(shape.activation, rows, stored_.shape.history_length + 1, row_size_,
                   first.data());
  const size_t width = stored_.second_biases.size();
  kernel_.multiply({.input = first.data(),
                    .input_stride = row_size_,
                    .count = 1,
                    .depth = shape.hidden_size,
                    .panels = stored_.second_weights.data(),
                    .width = width,
                    .bias = stored_.second_biases.data(),
                    .output = output,
                    .output_stride = width});
  kernel_.activate(shape.activation, &output, 1, width, output);
}

}  // namespace hybrid_mt
