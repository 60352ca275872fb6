#pragma once

#include "search/stack.h"

namespace hybrid_mt {

using Derivation = std::vector<const Option*>;

// The best derivation of each of the `count` best distinct translations in the search graph.
std::vector<Derivation> distinct_n_best(const Stack& finished, const Sentence& sentence,
                                        size_t count);

}  // namespace hybrid_mt
