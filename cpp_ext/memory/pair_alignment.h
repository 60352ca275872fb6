#pragma once

#include "common/corpus.h"
#include "memory/table_lookup.h"

namespace hybrid_mt {

// Aligns one pair with no model but the phrase table, so any stored system can learn from a pair
// that it has never seen. Neither side is empty. The links come sorted by target, then source.
std::vector<Link> align_pair(const Words& source, const Words& target, TableLookup& lookup);

}  // namespace hybrid_mt
