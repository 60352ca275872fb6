// A network as plain matrices: what training produces and what NPLM files hold.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "nnjm/joint_vocabulary.h"
#include "nnjm/kernel/kernel.h"

namespace hybrid_mt {

inline constexpr size_t kMaxSourceRadius = 32;
inline constexpr size_t kMaxHistoryLength = 32;
inline constexpr size_t kMaxLayerSize = 1 << 16;
inline constexpr size_t kMaxNetworks = 64;

// By the value of Activation, as NPLM spells them.
inline constexpr std::string_view kActivationNames[] = {"rectifier", "tanh", "hardtanh",
                                                        "identity"};

// Stored as it is in model files.
struct JointShape {
  uint32_t source_radius;
  uint32_t history_length;
  uint32_t embedding_size;
  uint32_t hidden_size;
  uint32_t second_hidden_size;  // 0 with one hidden layer.
  Activation activation;

  size_t window_size() const { return 2 * size_t{source_radius} + 1; }
  size_t context_size() const { return window_size() + history_length; }
  size_t last_hidden_size() const { return second_hidden_size ? second_hidden_size : hidden_size; }

  // Within the limits above, which also keep every product of sizes far from overflowing.
  bool is_valid() const {
    return source_radius <= kMaxSourceRadius && history_length <= kMaxHistoryLength &&
           embedding_size >= 1 && embedding_size <= kMaxLayerSize && hidden_size >= 1 &&
           hidden_size <= kMaxLayerSize && second_hidden_size <= kMaxLayerSize &&
           activation <= Activation::kIdentity;
  }
};

// Matrices are row-major, with one row per word or unit.
struct JointParameters {
  JointShape shape{};
  JointVocabulary source;
  JointVocabulary target;
  std::vector<float> embeddings;      // Target words, then source words.
  std::vector<float> hidden_weights;  // Columns: the window's slots, then the history's.
  std::vector<float> hidden_biases;
  std::vector<float> second_weights;
  std::vector<float> second_biases;
  std::vector<float> output_weights;
  std::vector<float> output_biases;
};

}  // namespace hybrid_mt
