// Moses's text tables, written a block of lines at a time.
#pragma once

#include <span>
#include <string>

#include "common/text_io.h"
#include "tables/table_format.h"

namespace hybrid_mt {

struct PairValues {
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
  TableText() = default;  // For phrases that are spelled out.
  TableText(const Vocabulary& source, const Vocabulary& target)
      : source_(&source), target_(&target) {}

  void add(std::span<const WordId> source, std::span<const WordId> target, const PairValues& pair);
  void add(std::string_view source, std::string_view target, const PairValues& pair);
  void write(const TableSinks& sinks) const;
  void clear();

 private:
  void end_line(size_t line_start, const PairValues& pair);

  const Vocabulary* source_ = nullptr;
  const Vocabulary* target_ = nullptr;
  std::string phrases_;
  std::string reordering_;
  std::string numbers_;  // Room for those of one line.
};

}  // namespace hybrid_mt
