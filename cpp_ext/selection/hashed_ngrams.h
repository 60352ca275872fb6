// A pair as a set of hashed features: each side's words, word bigrams and character 4-grams.
#pragma once

#include <span>
#include <vector>

#include "common/lines.h"
#include "common/ragged.h"
#include "selection/splitter.h"

namespace hybrid_mt::selection {

inline constexpr int kFeatureBits = 20;
inline constexpr size_t kFeatureCount = size_t{1} << kFeatureBits;

// The sides of a batch of pairs. All have as many lines.
using Sides = std::span<const Lines* const>;

// Each pair's distinct features.
Ragged<int32_t> hashed_ngrams(const Splitter& splitter, Sides sides);

// The table has a weight and a scale for each feature. Gives the product of the weights with each
// pair's scaled features, as a vector of length 1.
std::vector<double> weigh_ngrams(const Splitter& splitter, Sides sides,
                                 std::span<const float, 2 * kFeatureCount> table);

}  // namespace hybrid_mt::selection
