#include "tables/text_writer.h"

#include <algorithm>
#include <charconv>

#include "tables/probability_text.h"

namespace hybrid_mt {
namespace {

void append_phrase(std::string& text, std::span<const WordId> phrase, const Vocabulary& words) {
  for (const WordId word : phrase) text.append(words.word(word)).push_back(' ');
}

// These write where there is room already, and return the end.
char* write_text(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

char* write_whole(char* out, uint64_t number) {
  if (number >= 10) return std::to_chars(out, out + kNumberBytes, number).ptr;
  *out = '0' + number;
  return out + 1;
}

char* write_probabilities(char* out, std::span<const double> probabilities) {
  for (const double value : probabilities) out = write_probability(write_text(out, " "), value);
  return out;
}

// In full, where Moses keeps six digits, so that tables can be combined by their counts.
char* write_count(char* out, double count) {
  if (count >= 0 && count < 1e15 && count == static_cast<int64_t>(count)) {
    return write_whole(out, static_cast<int64_t>(count));
  }
  return std::to_chars(out, out + kNumberBytes, count, std::chars_format::general, 15).ptr;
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
  const size_t numbers =
      pair.probabilities.size() + pair.reordering.size() + pair.links.size() + pair.counts.size();
  const size_t room = (numbers + 1) * (kNumberBytes + 1);  // One more for the separators.
  if (numbers_.size() < room) numbers_.resize(room);
  char* const start = numbers_.data();
  if (!pair.reordering.empty()) {
    const char* const end = write_text(write_probabilities(start, pair.reordering), "\n");
    reordering_.append(phrases_, line_start).append(start, end - start);
  }
  char* out = write_text(write_probabilities(start, pair.probabilities), " |||");
  for (const PhraseLink link : pair.links) {
    out = write_whole(write_text(out, " "), link.source);
    out = write_whole(write_text(out, "-"), link.target);
  }
  out = write_text(out, " |||");
  for (const double count : pair.counts) out = write_count(write_text(out, " "), count);
  phrases_.append(start, write_text(out, " ||| |||\n") - start);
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
