#include "common/words.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace hybrid_mt {
namespace {

// The length in bytes of the white space that starts the text, or 0.
size_t space_length(std::string_view text) {
  const unsigned char lead = text[0];
  if (lead < 0xC2) return (lead >= 0x09 && lead <= 0x0D) || (lead >= 0x1C && lead <= 0x20);
  if (lead == 0xC2) return text.starts_with("\u0085") || text.starts_with("\u00A0") ? 2 : 0;
  if (lead < 0xE1 || lead > 0xE3 || text.size() < 3) return 0;
  const char32_t code = (lead & 0x0F) << 12 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F);
  const bool space = code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 ||
                     code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
  return space ? 3 : 0;
}

// Whether any white space may be other than a space or a tab. It has no branch, so it vectorises.
bool may_have_rare_space(std::string_view text) {
  unsigned char found = 0;
  for (const unsigned char byte : text) {
    found |= ((byte < ' ') & (byte != '\t')) | (byte == 0xC2) | ((byte >= 0xE1) & (byte <= 0xE3));
  }
  return found;
}

bool is_filled(char byte) { return (byte != ' ') & (byte != '\t'); }

// Bit i is is_filled(bytes[i]).
uint64_t filled_of_eight(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr uint64_t kEach = 0x0101010101010101, kLow = 0x7F * kEach;
  uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  const auto top_bits_unless = [word](char byte) {
    const uint64_t difference = word ^ byte * kEach;
    return ((difference & kLow) + kLow) | difference;
  };
  return ((top_bits_unless(' ') & top_bits_unless('\t')) >> 7 & kEach) * 0x0102040810204080 >> 56;
}

}  // namespace

bool is_marker(std::string_view word) {
  return word == kSentenceStart || word == kSentenceEnd || word == kUnknownWord ||
         word == kNullWord;
}

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  if (!may_have_rare_space(text)) return split_fields(text, words);
  words.clear();
  size_t start = 0;
  for (size_t position = 0; position < text.size();) {
    const size_t length = space_length(text.substr(position));
    if (length == 0) {
      ++position;
      continue;
    }
    if (position > start) words.push_back(text.substr(start, position - start));
    start = position += length;
  }
  if (start < text.size()) words.push_back(text.substr(start));
}

void split_fields(std::string_view text, std::vector<std::string_view>& fields) {
  // The edges of fields are marked as bits, 64 bytes at a time: a branch on each byte mispredicts.
  fields.clear();
  size_t start = text.npos;
  for (size_t base = 0; base < text.size(); base += 64) {
    const size_t length = std::min<size_t>(64, text.size() - base);
    uint64_t filled = 0;
    size_t i = length;
    for (; i % 8 != 0; --i) filled = 2 * filled + is_filled(text[base + i - 1]);
    for (; i != 0; i -= 8) {
      filled = filled << 8 | filled_of_eight(&text[base + i - 8]);
    }
    for (uint64_t edges = filled ^ (filled << 1 | (start != text.npos)); edges;
         edges &= edges - 1) {
      const size_t edge = base + std::countr_zero(edges);
      if (start != text.npos) fields.emplace_back(text.data() + start, edge - start);
      start = start == text.npos ? edge : text.npos;
    }
  }
  if (start != text.npos) fields.push_back(text.substr(start));
}

bool may_need_escapes(std::string_view text) {
  unsigned char found = 0;
  for (const char byte : text) {
    found |= (byte == '|') | (byte == '[') | (byte == ']') | (byte == '<');
  }
  return found;
}

std::string_view ordinary_word(std::string_view word, std::string& buffer) {
  const bool marker = is_marker(word);
  bool syntax = marker;
  for (const char byte : word) syntax |= byte == '|' || byte == '[' || byte == ']';
  if (!syntax) return word;
  buffer.clear();
  for (const char byte : word) {
    if (byte == '|') {
      buffer += "&#124;";
    } else if (byte == '[' || byte == ']') {
      buffer += byte == '[' ? "&#91;" : "&#93;";
    } else if (marker && (byte == '<' || byte == '>')) {
      buffer += byte == '<' ? "&lt;" : "&gt;";
    } else {
      buffer += byte;
    }
  }
  return buffer;
}

}  // namespace hybrid_mt
