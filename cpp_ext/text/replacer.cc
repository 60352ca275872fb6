#include "text/replacer.h"

#include <stdexcept>

#include "text/protected.h"

namespace hybrid_mt::text {

Replacer::Replacer(const std::map<std::string, std::string>& replacements) {
  for (const auto& [from, to] : replacements) {
    const Text key = from_utf8(from);
    if (key.size() != 1) throw std::invalid_argument("a replacement's key is not one character");
    if (key[0] >= slots_.size()) slots_.resize(key[0] + 1);
    replacements_.push_back(from_utf8(to));
    slots_[key[0]] = replacements_.size();
  }
}

std::string Replacer::replace(std::string_view line, bool tokenised) const {
  Text result;
  result.reserve(line.size());
  size_t count = 0;
  const auto append = [&](TextView piece) {
    if (count++ % 2 == 0) return append_replaced(result, piece);
    result += piece;
  };
  if (tokenised) {
    for (const std::string_view piece : split_protected_tokens(line)) append(from_utf8(piece));
  } else {
    const Text raw = from_utf8(line);
    for (const TextView piece : split_protected(raw)) append(piece);
  }
  return to_utf8(result);
}

void Replacer::append_replaced(Text& result, TextView text) const {
  size_t copied = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] >= slots_.size() || slots_[text[i]] == 0) continue;
    result.append(text.substr(copied, i - copied)).append(replacements_[slots_[text[i]] - 1]);
    copied = i + 1;
  }
  result.append(text.substr(copied));
}

}  // namespace hybrid_mt::text
