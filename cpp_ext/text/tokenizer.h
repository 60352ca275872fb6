#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "text/alphabet.h"

namespace hybrid_mt::text {

// Gives the tokens of sacremoses, with protected tokens whole and marks kept with their base.
class Tokenizer {
 public:
  // A full stop stays on any of `prefixes`, and on `number_prefixes` before a number.
  Tokenizer(std::shared_ptr<Alphabet> alphabet, std::string language,
            const std::vector<std::string>& prefixes,
            const std::vector<std::string>& number_prefixes);

  // Escaped tokens, joined by single spaces.
  std::string tokenise(std::string_view line) const;

  // The same with nothing protected, for models that were trained on Moses's own tokens.
  std::string tokenise_unprotected(std::string_view line) const;

 private:
  std::string tokenise_pieces(std::string_view line, const std::vector<TextView>& pieces) const;
  Text split_symbols(TextView text) const;
  void split_commas(Text& text) const;
  void split_apostrophes(Text& text) const;
  bool keeps_full_stop(TextView stem, TextView next_word) const;

  std::shared_ptr<const Alphabet> alphabet_;
  std::string language_;
  std::set<Text, std::less<>> prefixes_, number_prefixes_;
};

}  // namespace hybrid_mt::text
