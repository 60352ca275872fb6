#include "text/alphabet.h"

#include <stdexcept>

namespace hybrid_mt::text {
namespace {

constexpr uint32_t kCodePoints = 0x110000;

constexpr std::pair<const char*, Alphabet::Class> kClassNames[] = {
    {"alphanumeric", Alphabet::kAlphanumeric},
    {"letter", Alphabet::kLetter},
    {"number", Alphabet::kNumber},
    {"lower_case", Alphabet::kLowerCase},
    {"cased", Alphabet::kCased},
    {"mark", Alphabet::kMark},
    {"currency", Alphabet::kCurrency},
    {"cjk", Alphabet::kCjk},
};

std::unordered_map<char32_t, std::string> by_code_point(const Alphabet::CaseMap& map) {
  std::unordered_map<char32_t, std::string> result;
  for (const auto& [from, to] : map) {
    const Text key = from_utf8(from);
    if (key.size() != 1 || to.empty()) throw std::invalid_argument("a bad entry in a case map");
    result.emplace(key[0], to);
  }
  return result;
}

}  // namespace

Alphabet::Alphabet(const Ranges& classes, const CaseMap& lower, const CaseMap& capital)
    : classes_(kCodePoints), lower_(by_code_point(lower)), capital_(by_code_point(capital)) {
  has_dotless_i_ = lower_.contains('I') && lower_.at('I') != "i";
  for (const auto& [name, type] : kClassNames) {
    const auto ranges = classes.find(name);
    if (ranges == classes.end()) throw std::invalid_argument(std::string("no class ") + name);
    for (const auto& [first, last] : ranges->second) {
      if (first > last || last >= kCodePoints) {
        throw std::invalid_argument(std::string("a bad range in class ") + name);
      }
      for (uint32_t c = first; c <= last; ++c) classes_[c] |= type;
    }
  }
}

std::string Alphabet::lowercased(std::string_view word) const {
  std::string result(word);
  bool ascii = true;
  for (char& byte : result) {
    const bool is_mapped = (byte & 0x80) != 0 || (byte == 'I' && has_dotless_i_);
    ascii &= !is_mapped;
    if (byte >= 'A' && byte <= 'Z' && !is_mapped) byte += 'a' - 'A';
  }
  if (ascii) return result;

  const Text text = from_utf8(result);
  result.clear();
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == U'Σ' && i > 0 && has(text[i - 1], kCased) && !has(text[i + 1], kCased)) {
      result += "ς";
    } else if (const auto to =
                   text[i] < 0x80 && text[i] != 'I' ? lower_.end() : lower_.find(text[i]);
               to != lower_.end()) {
      result += to->second;
    } else {
      append_utf8(result, {&text[i], 1});
    }
  }
  return result;
}

std::string Alphabet::capitalised(std::string_view word) const {
  const Text text = from_utf8(word);
  const auto to = capital_.find(text[0]);
  if (text.empty() || to == capital_.end()) return std::string(word);
  return to->second + to_utf8(TextView(text).substr(1));
}

}  // namespace hybrid_mt::text
