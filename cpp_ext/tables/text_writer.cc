#include "tables/text_writer.h"

#include <charconv>
#include <cmath>

#include "tables/probability_text.h"

namespace hybrid_mt {
namespace {

void append_whole(std::string& text, uint64_t number) {
  if (number < 10) return text.push_back('0' + number);
  char buffer[20];
  text.append(buffer, std::to_chars(buffer, buffer + sizeof buffer, number).ptr - buffer);
}

void append_phrase(std::string& text, std::span<const WordId> phrase, const Vocabulary& words) {
  for (const WordId word : phrase) text.append(words.word(word)).push_back(' ');
}

void append_probabilities(std::string& text, std::span<const double> probabilities) {
  for (const double probability : probabilities) {
    text += ' ';
    append_probability(text, probability);
  }
}

// In full, where Moses keeps six digits, so that tables can be combined by their counts.
void append_counts(std::string& text, std::span<const double> counts) {
  for (const double count : counts) {
    text += ' ';
    if (count >= 0 && count < 1e15 && count == std::floor(count)) {
      append_whole(text, static_cast<uint64_t>(count));
    } else {
      append_number(text, count, 15);
    }
  }
}

}  // namespace

void TableText::add(std::span<const WordId> source, std::span<const WordId> target,
                    const PairValues& pair) {
  const size_t line_start = phrases_.size();
  append_phrase(phrases_, source, *source_);
  phrases_ += "||| ";
  append_phrase(phrases_, target, *target_);
  phrases_ += "|||";
  end_line(line_start, pair);
}

void TableText::add(std::string_view source, std::string_view target, const PairValues& pair) {
  const size_t line_start = phrases_.size();
  phrases_.append(source).append(" ||| ").append(target).append(" |||");
  end_line(line_start, pair);
}

void TableText::end_line(size_t line_start, const PairValues& pair) {
  if (!pair.reordering.empty()) {
    reordering_.append(phrases_, line_start);
    append_probabilities(reordering_, pair.reordering);
    reordering_ += '\n';
  }
  append_probabilities(phrases_, pair.probabilities);
  phrases_ += " |||";
  for (const PhraseLink link : pair.links) {
    phrases_ += ' ';
    append_whole(phrases_, link.source);
    phrases_ += '-';
    append_whole(phrases_, link.target);
  }
  phrases_ += " |||";
  append_counts(phrases_, pair.counts);
  phrases_ += " ||| |||\n";
}

void TableText::write(const TableSinks& sinks) const {
  sinks.phrases(phrases_);
  if (!reordering_.empty()) sinks.reordering(reordering_);
}

void TableText::clear() {
  phrases_.clear();
  reordering_.clear();
}

}  // namespace hybrid_mt
