#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "text/unicode.h"

namespace hybrid_mt::text {

// Character classes and case maps. They are data, stored with each system, so that its tokens
// depend on no library's version of Unicode.
class Alphabet {
 public:
  enum Class : uint8_t {
    kAlphanumeric = 1,
    kLetter = 2,
    kNumber = 4,
    kLowerCase = 8,
    kCased = 16,
    kMark = 32,
    kCurrency = 64,
    kCjk = 128,
  };

  // By class name, the first and last code point of each range.
  using Ranges = std::map<std::string, std::vector<std::pair<uint32_t, uint32_t>>>;
  using CaseMap = std::map<std::string, std::string>;

  // Throws std::invalid_argument on a missing class, a bad range or a bad map entry.
  Alphabet(const Ranges& classes, const CaseMap& lower, const CaseMap& capital);

  bool has(char32_t c, Class type) const { return c < classes_.size() && (classes_[c] & type); }

  std::string lowercased(std::string_view word) const;
  std::string capitalised(std::string_view word) const;

 private:
  std::vector<uint8_t> classes_;
  std::unordered_map<char32_t, std::string> lower_, capital_;
  bool has_dotless_i_ = false;  // As in Turkish. No other ASCII letter depends on the language.
};

}  // namespace hybrid_mt::text
