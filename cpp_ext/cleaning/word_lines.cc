#include "cleaning/word_lines.h"

#include <algorithm>
#include <utility>

#include "common/hash.h"

namespace hybrid_mt::cleaning {
namespace {

using text::TextView;

constexpr size_t kStemLetters = 6;
constexpr size_t kSoundLetters = 4;
constexpr size_t kItemDigits = 3;
constexpr ptrdiff_t kFewestInSentence = 5;
constexpr TextView kBullets = U"*-\u2022\u00B7";
constexpr TextView kStops = U".!\u3002\u0964\u06D4\u0589\u1362\u17D4";
constexpr TextView kQuestions = U"?\u061F";
constexpr TextView kCommas = U",;\u060C\u061B\u3001";
constexpr TextView kKeptMarks = U"(:/%|*=&@#[<{_+$\u20AC!?";
constexpr TextView kClosers = U"\"')]}>*\u300D\u300F";

// Arabic and Persian digits are read as ours.
char32_t usual_digit(char32_t c) {
  if (c >= 0x660 && c <= 0x669) return '0' + (c - 0x660);
  return c >= 0x6F0 && c <= 0x6F9 ? '0' + (c - 0x6F0) : c;
}

char32_t sound_of(char32_t c) { return c == 'c' || c == 'z' ? 'k' : c == 'y' ? 'i' : c; }

uint32_t narrowed(uint64_t hash) { return static_cast<uint32_t>(hash >> 32) | 1; }

Word word_of(TextView letters, bool is_number) {
  uint64_t whole = 1, stem = 1, sound = 1;
  for (size_t i = 0; i < letters.size(); ++i) {
    whole = hash_combine(whole, usual_digit(letters[i]));
    if (i < kStemLetters || is_number) stem = whole;
    if (i < kSoundLetters) sound = hash_combine(sound, sound_of(letters[i]));
  }
  return {narrowed(whole), narrowed(stem), narrowed(is_number ? whole : sound), is_number};
}

}  // namespace

WordLines::WordLines(const selection::Splitter& splitter, const Lines& lines) {
  selection::SplitBuffer buffer;
  words_.reserve(lines.text().size() / 5);
  for (size_t row = 0; row < lines.size(); ++row) add(splitter, splitter.split(lines[row], buffer));
}

void WordLines::add(const selection::Splitter& splitter, TextView split) {
  LineFacts facts{};
  const size_t first = words_.size();
  size_t last_length = 0;  // Of the word before. A stop after a short one may only abbreviate it.
  bool ends_sentence = false, has_item_number = false;
  uint64_t punctuation = 0;
  for (size_t at = 1, end; at < split.size(); at = end + (split[end] == ' ')) {
    const char32_t c = split[at];
    end = at + 1;
    if (splitter.is_solo(c)) {
      const bool is_question = text::is_one_of(c, kQuestions);
      if (const size_t kind = kKeptMarks.find(is_question ? '?' : c); kind != TextView::npos) {
        facts.marks |= 1u << kind;
      }
      facts.commas += text::is_one_of(c, kCommas);
      if (is_question || text::is_one_of(c, kStops)) {
        ends_sentence = c != '.' || last_length > 2;
        facts.ending = is_question ? Ending::kQuestion : Ending::kStop;
      } else if (!text::is_one_of(c, kClosers)) {
        facts.ending = Ending::kPause;
      }
      const bool is_first_number = words_.size() == first + 1 && words_.back().is_number;
      if (is_first_number && (c == '.' || c == ')') && facts.characters <= kItemDigits) {
        has_item_number = true;
      } else if (!text::is_one_of(c, kBullets)) {
        punctuation = hash_combine(punctuation, c);
      }
      continue;
    }
    const bool is_number = text::is_digit(usual_digit(c));
    while (split[end] != ' ' && text::is_digit(usual_digit(split[end])) == is_number) ++end;
    words_.push_back(word_of(split.substr(at, end - at), is_number));
    facts.characters += end - at;
    facts.stops += std::exchange(ends_sentence, false);
    facts.ending = Ending::kWord;
    last_length = is_number ? 0 : end - at;
  }
  const auto words = std::span(words_).subspan(first);
  auto start = std::ranges::find(words, false, &Word::is_number);
  const bool is_label = words.end() - start < kFewestInSentence;
  // In "2.5 mg", the first number is a part of the second.
  if (is_label) start = words.begin() + (has_item_number && start == words.begin() + 1);
  facts.key = 0;
  for (; start != words.end(); ++start) facts.key = hash_combine(facts.key + 1, start->whole);
  facts.punctuation = is_label ? punctuation : 0;
  facts_.push_back(facts);
  starts_.push_back(words_.size());
}

}  // namespace hybrid_mt::cleaning
