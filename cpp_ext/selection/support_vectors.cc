#include "selection/support_vectors.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace hybrid_mt::selection {
namespace {

constexpr int kMostPasses = 40;
constexpr double kTolerance = 0.05;   // Of the steepest slope left.
constexpr double kSquaredLength = 2;  // With the bias's constant feature.

struct Feature {
  float weight;
  float scale;
};

}  // namespace

std::vector<float> fit_support_vectors(const SparseExamples& examples, size_t negatives,
                                       double cost, uint64_t seed) {
  const size_t size = examples.starts.size() - 1;
  std::vector<Feature> model;
  for (const float scale : examples.scales) model.push_back({0, scale});
  double bias = 0;
  std::vector<double> duals(size);
  std::vector<size_t> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(seed);

  for (int pass = 0; pass < kMostPasses; ++pass) {
    for (size_t i = size; i > 1; --i) std::swap(order[i - 1], order[random() % i]);
    double steepest = 0;
    for (const size_t row : order) {
      const auto present = examples.features.subspan(
          examples.starts[row], examples.starts[row + 1] - examples.starts[row]);
      float product = 0, squares = 0;
      for (const int32_t feature : present) {
        product += model[feature].weight * model[feature].scale;
        squares += model[feature].scale * model[feature].scale;
      }
      const double length = std::sqrt(squares), sign = row < negatives ? -1 : 1;
      const double ridge = (row < negatives ? negatives : size - negatives) / (cost * size);
      const double slope = sign * (product / length + bias) - 1 + ridge * duals[row];
      const double change = std::max(-duals[row], -slope / (kSquaredLength + ridge));
      if (change == 0) continue;
      steepest = std::max(steepest, std::abs(slope));
      duals[row] += change;
      bias += sign * change;
      const float step = sign * change / length;
      for (const int32_t feature : present) model[feature].weight += step * model[feature].scale;
    }
    if (steepest < kTolerance) break;
  }

  std::vector<float> weights;
  weights.reserve(model.size() + 1);
  for (const Feature& feature : model) weights.push_back(feature.weight);
  weights.push_back(bias);
  return weights;
}

}  // namespace hybrid_mt::selection
