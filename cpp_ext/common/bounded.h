#pragma once

#include <algorithm>

namespace hybrid_mt {

// A search needs finite scores, but a model may give a probability of zero or, if damaged, NaN.
inline float bounded(float score, float limit) {
  return score > -limit ? std::min(score, limit) : -limit;
}

}  // namespace hybrid_mt
