// Sorts any amount of records by the bytes of their keys, within a memory budget.
#pragma once

#include <memory>

#include "common/parallel.h"
#include "tables/combine/record_merge.h"

namespace hybrid_mt {

// A sorter takes up to three quarters of the memory while it fills and one quarter while it is
// read, so one can feed the next.
class RecordSorter {
 public:
  explicit RecordSorter(Scratch scratch);

  void add(const Record& record);

  // Empties the memory. Call it between inputs that may each be sorted, so that none is sorted
  // again.
  void spill();

  // May be called many times. Records with equal keys come in no particular order.
  RecordMerge sorted(const Progress& progress);

 private:
  void write(const Record& record);
  void flush();
  void merge_runs(size_t at_once, const Progress& progress);

  Scratch scratch_;
  size_t block_bytes_;
  std::vector<std::string> blocks_;
  size_t held_bytes_ = 0;
  size_t held_count_ = 0;
  bool in_order_ = true;
  std::string_view last_added_;

  std::unique_ptr<SpillFile> file_;
  std::vector<SortedRun> runs_;
  std::string last_spilled_;
  std::string unwritten_;
};

}  // namespace hybrid_mt
