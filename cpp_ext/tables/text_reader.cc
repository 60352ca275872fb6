#include "tables/text_reader.h"

#include <cmath>

#include "common/corpus.h"
#include "common/words.h"
#include "tables/word_order.h"

namespace hybrid_mt {
namespace {

enum Column { kSource, kTarget, kScores, kLinks, kCounts, kColumnCount };

bool is_blank(std::string_view text) { return text.find_first_not_of(" \t") == text.npos; }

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
  split_fields(columns_[kLinks], fields_);
  line.links.clear();
  for (const auto field : fields_) {
    const Link link = parse_link(lines_, field, line.source.size(), line.target.size());
    line.links.push_back({static_cast<uint8_t>(link.source), static_cast<uint8_t>(link.target)});
  }
  std::ranges::sort(line.links, {},
                    [](PhraseLink link) { return std::pair(link.target, link.source); });
  line.links.erase(std::unique(line.links.begin(), line.links.end()), line.links.end());
}

}  // namespace hybrid_mt
