// Each pair's weighted target count, over all the tables that hold its target phrase.
//
// A table is sorted by source, and its target phrases may not fit in memory. So the pairs' numbers
// are sorted by target to add up the counts, and the sums are sorted back by number.
#pragma once

#include <optional>

#include "tables/combine/entry.h"
#include "tables/combine/record_sorter.h"

namespace hybrid_mt {

class TargetTotals {
 public:
  TargetTotals(const Scratch& scratch, std::vector<double> weights);

  // Add every pair, finish, and then take a total for each pair in the same order.
  void add(const Pair& pair);
  void finish(const Progress& progress);
  double next();

 private:
  std::vector<double> weights_;
  uint64_t pair_count_ = 0;
  std::string payload_;
  std::optional<RecordSorter> by_target_;
  RecordSorter by_number_;
  std::optional<RecordMerge> totals_;
};

}  // namespace hybrid_mt
