// Casing of escaped tokens. Protected ones never change, and markup does not start a sentence.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/text_io.h"
#include "common/vocabulary.h"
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
  std::shared_ptr<const Alphabet> alphabet_;
  Vocabulary lowercased_, other_forms_;
  std::vector<std::string> best_forms_;  // By id in lowercased_.
};

std::string lowercase(const Alphabet& alphabet, std::string_view line);

// Capitalises the first word of each sentence.
std::string detruecase(const Alphabet& alphabet, std::string_view line);

}  // namespace hybrid_mt::text
