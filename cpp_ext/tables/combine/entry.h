// What the tables say about a phrase pair, and its form as a record to sort.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tables/combine/record_merge.h"
#include "tables/text_writer.h"

namespace hybrid_mt {

// Places among Moses's four scores, and in its count column.
enum ScoreIndex : size_t { kInverse, kInverseLexical, kDirect, kDirectLexical, kStandardScores };
enum CountIndex : size_t { kTargetCount, kSourceCount, kPairCount };

// One table's line. A line of a reordering table has no probabilities.
struct Entry : PairValues {
  size_t table;
  size_t line;

  bool has_pair_count() const { return counts.size() > kPairCount; }
  // Older tables have only the two marginals.
  double pair_count() const {
    return has_pair_count() ? counts[kPairCount] : probabilities[kDirect] * counts[kSourceCount];
  }
};

// Phrases are words with one space between them.
struct Pair {
  std::string_view source;
  std::string_view target;
  std::span<const Entry> entries;  // Of the tables that hold the pair, in their order.
};

// Keys sort as the lines of a table do.
class EntryPacker {
 public:
  // Valid until the next call.
  Record pack(std::string_view source, std::string_view target, const Entry& entry);

 private:
  std::string key_;
  std::string payload_;
};

std::string_view source_of(const Record& packed);

// Copies of packed entries, aligned so that their numbers can be read in place.
class EntryStore {
 public:
  struct Item {
    std::string_view source;
    std::string_view target;
    Entry entry;
  };

  void add(const Record& packed);
  void clear();
  size_t size() const { return starts_.size(); }
  Item operator[](size_t index) const;  // Valid until the next add().

 private:
  std::string bytes_;
  std::vector<size_t> starts_;
};

}  // namespace hybrid_mt
