#pragma once

#include "text/unicode.h"

namespace hybrid_mt::text {

// A position in a line, for matching a pattern that starts there. Beyond either end it reads 0.
class Scanner {
 public:
  Scanner(TextView text, size_t start) : text_(text), start_(start), position_(start) {}

  char32_t peek(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : 0;
  }
  char32_t before_start(size_t back = 1) const { return back <= start_ ? text_[start_ - back] : 0; }

  TextView matched() const { return text_.substr(start_, length()); }
  size_t length() const { return position_ - start_; }

  void advance(size_t count = 1) { position_ += count; }

  bool take(char32_t c) {
    if (peek() != c) return false;
    advance();
    return true;
  }

  // Matches lower-case `word` in either case.
  bool take(TextView word) {
    for (size_t i = 0; i < word.size(); ++i) {
      if (ascii_lower(peek(i)) != word[i]) return false;
    }
    advance(word.size());
    return true;
  }

  // Returns how many characters it took.
  template <class Predicate>
  size_t take_while(Predicate accepts, size_t limit = TextView::npos) {
    size_t count = 0;
    for (; count < limit && position_ < text_.size() && accepts(peek()); ++count) advance();
    return count;
  }

 private:
  TextView text_;
  size_t start_, position_;
};

// Each gives the length of the protected token at the scanner's position, or 0. They are settled:
// a change here changes the tokens of stored systems, and needs a new format version.
size_t match_percent(Scanner scanner);
size_t match_dollar(Scanner scanner);
size_t match_braces(Scanner scanner);
size_t match_tag(Scanner scanner);
size_t match_entity(Scanner scanner);
size_t match_url(Scanner scanner);
size_t match_email(Scanner scanner);

}  // namespace hybrid_mt::text
