#pragma once

#include "common/corpus.h"
#include "memory/table_lookup.h"

namespace hybrid_mt {

struct PairAlignment {
  std::vector<Link> attested;  // By the table, or by their spelling.
  std::vector<Link> all;       // With guesses for the other words. By target, then source.
};

// Aligns one pair with no model but the phrase table, so any stored system can learn from a pair
// that it has never seen. Neither side is empty. In `foreign` text, of which the table knows next
// to nothing, word order counts for more than the table's weaker entries.
PairAlignment align_pair(const Words& source, const Words& target, TableLookup& lookup,
                         bool is_foreign = false);

}  // namespace hybrid_mt
