// A linear support vector machine with squared hinge loss, by dual coordinate descent
// (Hsieh et al. 2008).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hybrid_mt::selection {

// Example i has the features from starts[i] to starts[i + 1]. Each has its feature's scale as its
// value, and then the example is made of length 1.
struct SparseExamples {
  std::span<const int32_t> features;
  std::span<const int64_t> starts;
  std::span<const float> scales;
};

// One weight per feature, and then the bias, which is penalised like them. The first `negatives`
// examples are to score below 0, and both classes weigh the same in all.
std::vector<float> fit_support_vectors(const SparseExamples& examples, size_t negatives,
                                       double cost, uint64_t seed);

}  // namespace hybrid_mt::selection
