// Moses's text tables, read and checked line by line.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/text_io.h"
#include "tables/table_format.h"

namespace hybrid_mt {

// Words stay valid until the next line is read.
struct TableLine {
  std::vector<std::string_view> source;
  std::vector<std::string_view> target;
  std::vector<double> probabilities;
  std::vector<PhraseLink> links;  // Distinct, by target position and then source.
  std::vector<double> counts;
};

class TableReader {
 public:
  enum class Kind { kPhrases, kReordering };

  TableReader(LineReader& lines, Kind kind) : lines_(lines), kind_(kind) {}

  // Skips blank lines. A table with no other lines is an error.
  bool next(TableLine& line);

 private:
  void split_columns(std::string_view text);
  void read_phrases(TableLine& line) const;
  void read_numbers(std::string_view column, std::vector<double>& numbers);
  void check_score_count(size_t count);
  void read_links(TableLine& line);

  LineReader& lines_;
  Kind kind_;
  size_t score_count_ = 0;
  std::vector<std::string_view> columns_;
  std::vector<std::string_view> fields_;
};

}  // namespace hybrid_mt
