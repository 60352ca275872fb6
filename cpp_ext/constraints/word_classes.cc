#include "constraints/word_classes.h"

#include <stdexcept>

namespace hybrid_mt {
namespace {

const std::map<std::string_view, WordClass> kNames = {
    {"negator", kNegator}, {"negative", kNegative},     {"companion", kCompanion},
    {"unit", kUnit},       {"bracket", kBracket},       {"syntax", kSyntax},
    {"quote", kQuote},     {"apostrophe", kApostrophe}, {"closing", kOnlyCloses}};

// The length in bytes of the digit that starts the text, or 0. Arabic and Persian ones count.
size_t digit_length(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] >= '0' && text[0] <= '9') return 1;
  if (text.size() < 2) return 0;
  const unsigned code = static_cast<uint8_t>(text[0]) << 8 | static_cast<uint8_t>(text[1]);
  return (code >= 0xD9A0 && code <= 0xD9A9) || (code >= 0xDBB0 && code <= 0xDBB9) ? 2 : 0;
}

}  // namespace

void append_numbers(std::string_view word, std::vector<std::string>& numbers) {
  bool in_number = false;
  while (!word.empty()) {
    size_t length = digit_length(word);
    if (length > 0) {
      if (!in_number) numbers.emplace_back();
      numbers.back() += word.substr(0, length);
      in_number = true;
    } else {
      in_number &= (word[0] == '.' || word[0] == ',') && digit_length(word.substr(1)) > 0;
      // The digits of an escape, such as &#91; for a bracket, are not the text's.
      length = word.starts_with("&#") ? std::min(word.find(';'), word.size() - 1) + 1 : 1;
    }
    word.remove_prefix(length);
  }
}

WordClasses::WordClasses(const Lists& lists) {
  for (const auto& [name, entries] : lists) {
    const auto found = kNames.find(name);
    if (found == kNames.end()) throw std::invalid_argument("no such class of words: " + name);
    for (const std::string& entry : entries) add(entry, found->second);
  }
}

void WordClasses::add(std::string_view entry, WordClass word_class) {
  const bool is_exception = entry.size() > 1 && entry[0] == '!';
  entry.remove_prefix(is_exception);
  if (const size_t star = entry.find('*'); star != entry.npos && entry.size() > 1) {
    patterns_.push_back({std::string(entry.substr(0, star)), std::string(entry.substr(star + 1)),
                         word_class, is_exception});
    return;
  }
  if (is_exception) throw std::invalid_argument("an exception must be a pattern");
  add_exact(entry, word_class);
  if (const size_t space = entry.find(' '); space != entry.npos) {
    add_exact(entry.substr(space + 1), kEndsPair);
  }
}

void WordClasses::add_exact(std::string_view text, WordClass word_class) {
  const WordId id = words_.add(text);
  classes_.resize(words_.size());
  classes_[id] |= word_class;
}

WordClass WordClasses::exact(std::string_view text) const {
  const WordId id = words_.find(text);
  return id == kNoWord ? 0 : classes_[id];
}

WordClass WordClasses::of(std::string_view word) const {
  WordClass matched = 0, excepted = 0;
  for (const Pattern& pattern : patterns_) {
    if (word.size() >= pattern.start.size() + pattern.end.size() &&
        word.starts_with(pattern.start) && word.ends_with(pattern.end)) {
      (pattern.is_exception ? excepted : matched) |= pattern.word_class;
    }
  }
  std::vector<std::string> numbers;
  append_numbers(word, numbers);
  return exact(word) | (matched & ~excepted) | (numbers.empty() ? 0 : kHasDigits);
}

WordClass WordClasses::of_pair(std::string_view first, std::string_view second) const {
  return exact(std::string(first).append(" ").append(second));
}

}  // namespace hybrid_mt
