// What the weighted methods share.
#pragma once

#include <numeric>
#include <stdexcept>

#include "tables/combine/method.h"

namespace hybrid_mt {

inline void check_shape(const TableWeights& weights, const TableSet& tables, size_t least_scores) {
  const auto fits = [&](const std::vector<double>& row) { return row.size() == tables.size(); };
  if (weights.size() < least_scores || weights.size() > tables.score_count() ||
      !std::ranges::all_of(weights, fits)) {
    throw std::invalid_argument("the weights do not fit the tables");
  }
}

// A table that lacks the pair counts as 0.
inline double interpolated(const Pair& pair, size_t score, std::span<const double> weights) {
  double sum = 0;
  for (const Entry& entry : pair.entries) sum += weights[entry.table] * entry.probabilities[score];
  return sum / std::reduce(weights.begin(), weights.end());
}

// The weighted mean over the entries that have reordering scores, or nothing if none has weight.
// Orientations are conditioned on the pair, so a table that lacks it has no say.
template <class WeightOf, class ScoreOf>
void mix_reordering(const Pair& pair, const WeightOf& weight_of, const ScoreOf& score_of,
                    std::vector<double>& mixed) {
  mixed.clear();
  double total = 0;
  for (const Entry& entry : pair.entries) {
    if (entry.reordering.empty()) continue;
    const double weight = weight_of(entry);
    if (weight == 0) continue;
    total += weight;
    mixed.resize(kReorderingScoreCount);
    for (size_t i = 0; i < mixed.size(); ++i) mixed[i] += weight * score_of(entry, i);
  }
  for (double& score : mixed) score /= total;
}

}  // namespace hybrid_mt
