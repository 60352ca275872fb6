#include "nnjm/narrow_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hybrid_mt {
namespace {

// Below 32,767 by more than the rounding of all the rows in a sum.
constexpr float kSteps = 32700;
// Trained networks stay near 150.
constexpr float kLargestBound = 1000;

float longest_row(std::span<const float> rows, size_t width) {
  float longest = 0;
  for (const float* row = rows.data(); row < rows.data() + rows.size(); row += width) {
    longest = std::max(longest, std::transform_reduce(row, row + width, row, 0.0f));
  }
  return std::sqrt(longest);
}

// No word adds more to a unit than its embedding's length times that of the unit's weights.
void add_slot_bounds(const float* panels, size_t depth, size_t embedding, float longest,
                     std::vector<float>& bounds) {
  for (size_t first = 0; first < bounds.size(); first += kPanelWidth) {
    for (size_t slot = 0; slot < depth / embedding; ++slot) {
      float squares[kPanelWidth] = {};
      for (size_t k = 0; k < embedding; ++k, panels += kPanelWidth) {
        for (size_t i = 0; i < kPanelWidth; ++i) squares[i] += panels[i] * panels[i];
      }
      for (size_t i = 0; i < kPanelWidth; ++i) bounds[first + i] += longest * std::sqrt(squares[i]);
    }
  }
}

float largest_hidden_input(const StoredNetwork& stored) {
  const size_t embedding = stored.shape.embedding_size;
  std::vector<float> bounds;
  for (const float bias : stored.hidden_biases) bounds.push_back(std::abs(bias));
  add_slot_bounds(stored.window_weights.data(), stored.shape.window_size() * embedding, embedding,
                  longest_row(stored.source_embeddings, embedding), bounds);
  const float longest = longest_row(stored.target_embeddings, embedding);
  for (size_t slot = 0; slot < stored.shape.history_length; ++slot) {
    add_slot_bounds(&stored.history_weights[slot * embedding * bounds.size()], embedding, embedding,
                    longest, bounds);
  }
  return std::ranges::max(bounds);
}

// The kernel's sums, as kernel.h lays them out. With each at most kSteps, even activations that are
// all at their limit fill only half of 32 bits, which leaves room for rounding the weights.
float largest_weight_sum(const float* weights, size_t width) {
  float sums[2 * kNarrowSums] = {};
  for (size_t first = 0; first < width; first += std::size(sums)) {
    for (size_t i = 0; i < std::size(sums); ++i) sums[i] += std::abs(weights[first + i]);
  }
  float largest = 0;
  for (size_t i = 0; i < kNarrowSums; ++i)
    largest = std::max(largest, sums[2 * i] + sums[2 * i + 1]);
  return largest;
}

}  // namespace

std::unique_ptr<NarrowNetwork> NarrowNetwork::of(const StoredNetwork& stored, const Kernel& kernel,
                                                 WordId null) {
  if (stored.shape.activation != Activation::kRectifier || stored.shape.second_hidden_size > 0) {
    return nullptr;
  }
  const float bound = largest_hidden_input(stored);
  if (!(bound > 1 / kLargestBound && bound < kLargestBound)) return nullptr;
  return std::unique_ptr<NarrowNetwork>(new NarrowNetwork(stored, kernel, null, bound));
}

NarrowNetwork::NarrowNetwork(const StoredNetwork& stored, const Kernel& kernel, WordId null,
                             float bound)
    : stored_(stored),
      kernel_(kernel),
      null_(null),
      width_(padded(stored.shape.hidden_size)),
      history_length_(stored.shape.history_length),
      steps_per_unit_(kSteps / bound),
      rows_(stored.target_size(), (history_length_ + 1) * width_ * sizeof(int16_t),
            [this](WordId first, size_t count, void* rows) {
              fill(first, count, static_cast<int16_t*>(rows));
            }),
      outputs_(stored.target_size()) {}

void NarrowNetwork::fill(WordId first, size_t count, int16_t* rows) {
  const size_t history_width = history_length_ * width_;
  unconverted_.resize(count * history_width);
  history_rows(stored_, kernel_, first, count, unconverted_.data());
  for (size_t i = 0; i < count; ++i, rows += width_ + history_width) {
    const float* weights = &stored_.output_weights[(first + i) * width_];
    const float steps = kSteps / std::max(largest_weight_sum(weights, width_), 1e-9f);
    outputs_[first + i] = {1 / (steps * steps_per_unit_), stored_.output_biases[first + i]};
    kernel_.narrow(weights, steps, width_, rows);
    kernel_.narrow(unconverted_.data() + i * history_width, steps_per_unit_, history_width,
                   rows + width_);
  }
}

}  // namespace hybrid_mt
