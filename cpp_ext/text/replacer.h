#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "text/unicode.h"

namespace hybrid_mt::text {

// Replaces single characters by strings, outside protected tokens.
class Replacer {
 public:
  // Throws std::invalid_argument unless each key is one character.
  explicit Replacer(const std::map<std::string, std::string>& replacements);

  std::string replace(std::string_view line, bool tokenised) const;

 private:
  void append_replaced(Text& result, TextView text) const;

  std::vector<uint32_t> slots_;  // By code point: 0, or 1 + an index into replacements_.
  std::vector<Text> replacements_;
};

}  // namespace hybrid_mt::text
