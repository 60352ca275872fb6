#pragma once

#include <cmath>
#include <numbers>

#include "common/parallel.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

inline double from_log10(double value) { return std::exp(value * std::numbers::ln10); }

// Gives each context the weight that makes its distribution sum to one, if the unigrams' does.
// Each level must be sorted by context and word, and no n-gram may be kUnlisted.
void set_backoff_weights(NgramList& list, size_t threads, const Progress& progress = {});

}  // namespace hybrid_mt
