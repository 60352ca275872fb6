// One network of a stored joint model: its parameters in float32, laid out as the kernels read
// them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/binary_file.h"
#include "nnjm/parameters.h"

namespace hybrid_mt {

inline size_t padded(size_t width) { return width + -width % kPanelWidth; }

// Throws an InputError if the sizes disagree or a value is not finite.
void check_parameters(const JointParameters& plain);

// Every section's size has been checked against the shape.
struct StoredNetwork {
  StoredNetwork(const BinaryFile& file, const std::string& prefix, size_t source_size,
                size_t target_size);
  JointParameters parameters(const JointVocabulary& source, const JointVocabulary& target) const;
  size_t target_size() const { return output_biases.size(); }

  JointShape shape;
  std::span<const float> target_embeddings;
  std::span<const float> source_embeddings;
  std::span<const float> window_weights;   // In panels: one row per input, one column per unit.
  std::span<const float> history_weights;  // One such matrix per slot, side by side.
  std::span<const float> hidden_biases;    // Padded.
  std::span<const float> second_weights;   // In panels.
  std::span<const float> second_biases;    // Padded.
  std::span<const float> output_weights;   // One padded row per word.
  std::span<const float> output_biases;
};

// A network on its way into a file. It and its parameters must live until the file is written.
struct PackedNetwork {
  explicit PackedNetwork(const JointParameters& parameters);
  void add_to(BinaryWriter& writer, const std::string& prefix) const;

  const JointParameters& plain;
  std::vector<float> window_weights, history_weights, hidden_biases, second_weights, second_biases,
      output_weights;
};

}  // namespace hybrid_mt
