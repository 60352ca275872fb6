#pragma once

#include <span>

#include "common/parallel.h"
#include "lm/components.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

// A linear mixture as one back-off model. It lists every n-gram of any component, with exactly the
// mixture's probability; the rest are approximated by backing off. The weights must sum to one.
NgramList merge_components(const Components& components, std::span<const double> weights,
                           size_t threads, const Progress& progress = {});

}  // namespace hybrid_mt
