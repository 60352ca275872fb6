// Casing of escaped tokens. Protected ones never change, and markup does not start a sentence.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/text_io.h"
#include "text/alphabet.h"

namespace hybrid_mt::text {

// A line per word: the forms it takes inside sentences, the most frequent first.
std::string learn_casing(const Alphabet& alphabet, LineReader& lines);

class Truecaser {
 public:
  Truecaser(std::shared_ptr<Alphabet> alphabet, std::string_view model);

  // A word takes its most frequent form, unless it stands inside a sentence in a form seen there.
  std::string truecase(std::string_view line) const;

 private:
  // An index into the model's own text, which keeps loading quick.
  struct Slot {
    uint64_t hash = 0;  // Of the lower-cased word.
    size_t line_start = std::string::npos;
  };

  size_t slot_of(uint64_t hash) const;

  std::shared_ptr<const Alphabet> alphabet_;
  std::string model_;
  std::vector<Slot> slots_;
};

std::string lowercase(const Alphabet& alphabet, std::string_view line);

// Capitalises the first word of each sentence.
std::string detruecase(const Alphabet& alphabet, std::string_view line);

}  // namespace hybrid_mt::text
