// The kinds of word that a translation may not drop or invent.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/vocabulary.h"

namespace hybrid_mt {

using WordClass = uint16_t;  // A set of these bits.
enum : WordClass {
  kHasDigits = 1 << 0,
  kNegator = 1 << 1,    // Reverses the meaning: "not", "invalid".
  kNegative = 1 << 2,   // May stand for a negator, or be translated by one: "unlike", "fails".
  kCompanion = 1 << 3,  // Belongs only in a negative sentence: French "ne".
  kUnit = 1 << 4,
  kBracket = 1 << 5,
  kSyntax = 1 << 6,  // Would mean something to a program that reads the text: "<", "%".
  kQuote = 1 << 7,
  kApostrophe = 1 << 8,  // A single quote too.
  kOnlyCloses = 1 << 9,  // Of a quotation mark.
  kEndsPair = 1 << 10,   // Its class may depend on the word before it.
};

// One language's lists. An entry is a word, two words, or a pattern with one "*" for any letters.
// An entry that starts with "!" is an exception to its list's patterns.
class WordClasses {
 public:
  using Lists = std::map<std::string, std::vector<std::string>>;
  explicit WordClasses(const Lists& lists);

  WordClass of(std::string_view word) const;
  WordClass of_pair(std::string_view first, std::string_view second) const;

 private:
  struct Pattern {
    std::string start, end;
    WordClass word_class;
    bool is_exception;
  };

  void add(std::string_view entry, WordClass word_class);
  void add_exact(std::string_view text, WordClass word_class);
  WordClass exact(std::string_view text) const;

  Vocabulary words_;
  std::vector<WordClass> classes_;  // By id in words_.
  std::vector<Pattern> patterns_;
};

struct Polarity {
  int negators = 0;
  int negatives = 0;

  void add(WordClass word) {
    negators += (word & kNegator) != 0;
    negatives += (word & (kNegator | kNegative)) == kNegative;
  }

  // Each negator has a negator on the other side, or a negative word that its own side lacks.
  bool agrees_with(Polarity other) const {
    const int spare = other.negatives - negatives;
    return negators <= other.negators + std::max(spare, 0) &&
           other.negators <= negators + std::max(-spare, 0);
  }
};

// The digits of each number in the word, without separators: "25" and "7" for "2,5-7".
void append_numbers(std::string_view word, std::vector<std::string>& numbers);

}  // namespace hybrid_mt
