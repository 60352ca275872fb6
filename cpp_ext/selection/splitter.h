// Selection's own words. They ignore case, accents, spacing around punctuation and Moses's escapes,
// so that a tokenised or lower-cased sample matches a raw pool.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "text/unicode.h"

namespace hybrid_mt::selection {

// Room for one line's words, reused from line to line. What it gives is valid until the next line.
struct SplitBuffer {
  text::Text characters;
  std::vector<uint64_t> hashes;
};

class Splitter {
 public:
  // Characters are replaced as `folds` says. After that, each of `solo` is a word by itself.
  Splitter(const std::map<std::string, std::string>& folds, std::string_view solo);

  // The folded words, with one space before, between and after them.
  text::TextView split(std::string_view line, SplitBuffer& buffer) const;

  // A hash of each word, never 0. Its high bits are the well-mixed ones.
  std::span<const uint64_t> words(std::string_view line, SplitBuffer& buffer) const {
    return hash_words(split(line, buffer), buffer);
  }
  static std::span<const uint64_t> hash_words(text::TextView split, SplitBuffer& buffer);

  bool has_words(std::string_view line) const;
  bool is_solo(char32_t folded) const { return kind(folded) == kSolo; }

 private:
  enum Kind : uint8_t { kLetter, kSolo, kSpace };

  Kind kind(char32_t c) const { return c < kinds_.size() ? kinds_[c] : kLetter; }
  text::TextView fold(const char32_t& c) const;

  std::vector<Kind> kinds_;
  std::vector<uint32_t> fold_numbers_;  // By character: 0, or one more than its place in folds_.
  std::vector<text::Text> folds_;
  char32_t ascii_folds_[0x80];
  size_t longest_fold_ = 1;
};

}  // namespace hybrid_mt::selection
