// Runs a method over the tables, into text or into a stored table.
#pragma once

#include "tables/combine/method.h"

namespace hybrid_mt {

// Returns the number of pairs.
size_t combine_to_text(TableSet& tables, CombinationMethod& method, const TableSinks& sinks,
                       const Progress& progress);

TableContents combine_to_table(TableSet& tables, CombinationMethod& method,
                               const Progress& progress);

}  // namespace hybrid_mt
