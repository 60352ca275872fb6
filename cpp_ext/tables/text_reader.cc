#include "tables/text_reader.h"

#include <algorithm>
#include <cmath>

#include "common/corpus.h"
#include "common/decimal.h"
#include "common/words.h"
#include "tables/word_order.h"

namespace hybrid_mt {
namespace {

enum Column { kSource, kTarget, kScores, kLinks, kCounts, kColumnCount };

bool is_space(char byte) { return byte == ' ' || byte == '\t'; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
bool is_blank(std::string_view text) { return std::ranges::all_of(text, is_space); }

// Reads a whole field such as 0.0123 or 1.5e-07. Its digits and its power of ten are both exact as
// doubles, so one division rounds as from_chars would.
bool read_short_decimal(const char*& start, const char* end, double& number) {
  static constexpr double kPowers[]{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const char* at = start;
  uint64_t digits = 0;
  size_t shift = 0;
  while (at != end && is_digit(*at)) digits = 10 * digits + (*at++ - '0');
  if (at != end && *at == '.') {
    for (++at; at != end && is_digit(*at); ++shift) digits = 10 * digits + (*at++ - '0');
  }
  if (at - start > 15) return false;
  if (end - at >= 4 && at[0] == 'e' && at[1] == '-' && is_digit(at[2]) && is_digit(at[3])) {
    shift += 10 * (at[2] - '0') + (at[3] - '0');
    at += 4;
  }
  if (shift >= std::size(kPowers) || (at != end && !is_space(*at))) return false;
  number = static_cast<int64_t>(digits) / kPowers[shift];
  start = at;
  return true;
}

// The usual column, in one pass. It gives up on anything else, which the careful reading explains.
bool read_valid_numbers(std::string_view column, std::vector<double>& numbers) {
  numbers.clear();
  const char* const end = column.data() + column.size();
  for (const char* at = column.data(); at != end;) {
    if (is_space(*at)) {
      ++at;
      continue;
    }
    if (!is_digit(*at)) return false;
    double number;
    if (!read_short_decimal(at, end, number)) {
      const std::string_view field(at, std::find_if(at, end, is_space));
      if (!parse_decimal(field, number)) return false;
      at += field.size();
    }
    numbers.push_back(number);
  }
  return true;
}

// Likewise, for links between single digits.
bool read_short_links(std::string_view column, TableLine& line) {
  line.links.clear();
  for (; column.size() >= 4; column.remove_prefix(4)) {
    if (column[0] != ' ' || !is_digit(column[1]) || column[2] != '-' || !is_digit(column[3])) {
      return false;
    }
    const PhraseLink link{static_cast<uint8_t>(column[1] - '0'),
                          static_cast<uint8_t>(column[3] - '0')};
    if (link.source >= line.source.size() || link.target >= line.target.size()) return false;
    line.links.push_back(link);
  }
  return is_blank(column);
}

bool is_label(std::string_view word) {
  return word.size() > 2 && word.starts_with('[') && word.ends_with(']');
}

}  // namespace

bool TableReader::next(TableLine& line) {
  std::string_view text;
  do {
    if (!lines_.next(text)) {
      if (score_count_ == 0) throw InputError(lines_.name() + ": the table is empty");
      return false;
    }
  } while (is_blank(text));
  split_columns(text);
  read_phrases(line);
  read_numbers(columns_[kScores], line.probabilities);
  check_score_count(line.probabilities.size());
  read_links(line);
  read_numbers(columns_[kCounts], line.counts);
  return true;
}

void TableReader::split_columns(std::string_view text) {
  columns_.clear();
  for (size_t end; (end = text.find(kColumnSeparator)) != text.npos;) {
    columns_.push_back(text.substr(0, end));
    text.remove_prefix(end + kColumnSeparator.size());
  }
  columns_.push_back(text);
  if (columns_.size() <= kScores) lines_.fail("expected 'source ||| target ||| scores'");
  const bool phrases = kind_ == Kind::kPhrases;
  for (size_t column = phrases ? kColumnCount : kLinks; column < columns_.size(); ++column) {
    if (is_blank(columns_[column])) continue;
    lines_.fail("column " + std::to_string(column + 1) + " holds " + in_quotes(columns_[column]) +
                (phrases ? "; sparse features and properties are not supported"
                         : "; a reordering table has three columns"));
  }
  columns_.resize(kColumnCount);
}

void TableReader::read_phrases(TableLine& line) const {
  split_fields(columns_[kSource], line.source);
  split_fields(columns_[kTarget], line.target);
  if (line.source.empty()) lines_.fail("the source phrase is empty");
  if (line.target.empty()) lines_.fail("the target phrase is empty");
  if (std::max(line.source.size(), line.target.size()) > kMaxPhraseLength) {
    lines_.fail("a phrase may have at most " + std::to_string(kMaxPhraseLength) + " words");
  }
  // Both sides of a rule end in its label, and the source has at least one symbol before that.
  if (line.source.size() > 1 && is_label(line.source.back()) && is_label(line.target.back())) {
    lines_.fail(in_quotes(line.source.back()) +
                " marks a hierarchical rule, and only phrase pairs are supported; if it is a "
                "word, write its brackets as &#91; and &#93;");
  }
}

void TableReader::read_numbers(std::string_view column, std::vector<double>& numbers) {
  if (read_valid_numbers(column, numbers)) return;
  split_fields(column, fields_);
  numbers.clear();
  for (const auto field : fields_) {
    const double number = lines_.to_double(field);
    if (number < 0 || std::isinf(number)) {
      lines_.fail(in_quotes(field) + " is negative or infinite; a table holds probabilities and " +
                  "counts, not logarithms");
    }
    numbers.push_back(std::abs(number));
  }
}

void TableReader::check_score_count(size_t count) {
  if (count == 0) lines_.fail("the pair has no scores");
  if (kind_ == Kind::kReordering && count != kReorderingScoreCount) {
    lines_.fail("expected the 6 scores of an msd-bidirectional-fe reordering table, found " +
                std::to_string(count));
  }
  if (score_count_ != 0 && count != score_count_) {
    lines_.fail("expected " + std::to_string(score_count_) + " scores as on earlier lines, found " +
                std::to_string(count));
  }
  score_count_ = count;
}

void TableReader::read_links(TableLine& line) {
  if (!read_short_links(columns_[kLinks], line)) {
    split_fields(columns_[kLinks], fields_);
    line.links.clear();
    for (const auto field : fields_) {
      const Link link = parse_link(lines_, field, line.source.size(), line.target.size());
      line.links.push_back({static_cast<uint8_t>(link.source), static_cast<uint8_t>(link.target)});
    }
  }
  std::ranges::sort(line.links, {},
                    [](PhraseLink link) { return std::pair(link.target, link.source); });
  line.links.erase(std::unique(line.links.begin(), line.links.end()), line.links.end());
}

}  // namespace hybrid_mt
