// Moses's text tables, written a block of lines at a time.
#pragma once

#include <span>
#include <string>

#include "common/text_io.h"
#include "tables/table_format.h"

namespace hybrid_mt {

struct PairText {
  std::span<const WordId> source;
  std::span<const WordId> target;
  std::span<const double> probabilities;
  std::span<const PhraseLink> links;
  std::span<const double> counts;
  std::span<const double> reordering;  // If empty, the pair gets no reordering line.
};

struct TableSinks {
  TextSink phrases;
  TextSink reordering;  // Needed only if some pair has those scores.
};

class TableText {
 public:
  TableText(const Vocabulary& source, const Vocabulary& target)
      : source_(&source), target_(&target) {}

  void add(const PairText& pair);
  void write(const TableSinks& sinks) const;

 private:
  const Vocabulary* source_;
  const Vocabulary* target_;
  std::string phrases_;
  std::string reordering_;
};

}  // namespace hybrid_mt
