// The phrase pairs of a dev set, and what the tables say about them.
#pragma once

#include <functional>

#include "common/corpus.h"
#include "tables/combine/entry.h"

namespace hybrid_mt {

struct DevPair : Pair {
  double occurrences;
  // By table, including those that lack the pair.
  std::vector<double> target_counts;
  std::vector<double> source_counts;
};

class DevPairs {
 public:
  explicit DevPairs(const AlignedCorpus& corpus);
  explicit DevPairs(LineReader& extract);  // Moses's file: a line for each occurrence.

  void observe(std::string_view source, std::string_view target, const Entry& entry);

  // Visits the pairs that some table holds.
  void for_each_known(size_t table_count, const std::function<void(const DevPair&)>& visit) const;

 private:
  struct Side {
    Vocabulary phrases;
    std::vector<std::vector<double>> counts;  // By table, then phrase.

    WordId observe(std::string_view phrase, const Entry& entry, CountIndex count);
    std::vector<double> counts_of(WordId phrase, size_t table_count) const;
  };
  void add(std::string_view source, std::string_view target);

  Side sources_;
  Side targets_;
  RowPool<WordId> pairs_;
  std::vector<double> occurrences_;
  std::vector<std::vector<size_t>> entries_of_;
  EntryPacker packer_;
  EntryStore entries_;
};

}  // namespace hybrid_mt
