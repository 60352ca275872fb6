// The stored joint model: its parameters in float32, laid out as the kernels read them.
#pragma once

#include <span>
#include <string>

#include "common/binary_file.h"
#include "nnjm/parameters.h"

namespace hybrid_mt {

inline size_t padded(size_t width) { return width + -width % kPanelWidth; }

// Throws an InputError if the sizes disagree or a value is not finite.
void write_joint_model(const JointParameters& parameters, const std::string& path);

// Every section's size has been checked against the shape.
struct JointModelFile {
  explicit JointModelFile(const std::string& path);
  JointParameters parameters() const;

  BinaryFile file;
  JointShape shape;
  JointVocabulary source;
  JointVocabulary target;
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

}  // namespace hybrid_mt
