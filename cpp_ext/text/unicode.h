#pragma once

#include <string>
#include <string_view>

namespace hybrid_mt::text {

using Text = std::u32string;
using TextView = std::u32string_view;

// The input must be valid UTF-8.
Text from_utf8(std::string_view bytes);
void append_utf8(std::string& bytes, TextView text);
std::string to_utf8(TextView text);

// Decodes the character at `next`, which must be valid UTF-8, and moves past it.
inline char32_t read_utf8(const char*& next) {
  char32_t c = static_cast<unsigned char>(*next++);
  if (c < 0x80) return c;
  int more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : 1;
  for (c &= 0x3F >> more; more > 0; --more) c = c << 6 | (*next++ & 0x3F);
  return c;
}

// Writes up to four bytes, and returns their end.
inline char* write_utf8(char* out, char32_t c) {
  int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
  *out++ = static_cast<char>(more == 0 ? c : 0xFF80 >> more | c >> 6 * more);
  while (more-- > 0) *out++ = static_cast<char>(0x80 | (c >> 6 * more & 0x3F));
  return out;
}

// A quick test, which European text fails: whether UTF-8 has a character of the blocks from Thai
// to Khmer, or of those for Chinese and Japanese. An emoji is none.
inline bool may_be_east_asian(std::string_view bytes) {
  unsigned char highest = 0;
  for (const unsigned char byte : bytes) highest = byte > highest ? byte : highest;
  for (size_t i = 1; highest >= 0xE0 && i < bytes.size(); ++i) {
    const unsigned char lead = bytes[i - 1], next = bytes[i];
    if (lead < 0xE0) continue;
    if ((lead == 0xE0 && next >= 0xB8) || (lead == 0xE1 && next < 0xA0) ||
        (lead >= 0xE3 && lead <= 0xE9) || (lead == 0xEF && next >= 0xA4 && next != 0xB8) ||
        (lead == 0xF0 && next >= 0xA0)) {
      return true;
    }
  }
  return false;
}

// What Python's str.splitlines() breaks at.
inline bool is_line_break(char32_t c) {
  return (c >= 0x0A && c <= 0x0D) || (c >= 0x1C && c <= 0x1E) || c == 0x85 || c == 0x2028 ||
         c == 0x2029;
}

// What Python's str.split() and our split_words() break at.
inline bool is_space(char32_t c) {
  if (c < 0x80) return (c >= 0x09 && c <= 0x0D) || (c >= 0x1C && c <= 0x20);
  return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 ||
         c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

inline bool is_control(char32_t c) { return c < 0x20 && !is_space(c); }
inline bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_upper(char32_t c) { return c >= 'A' && c <= 'Z'; }
inline bool is_ascii_letter(char32_t c) { return is_ascii_upper(c) || (c >= 'a' && c <= 'z'); }
inline bool is_ascii_alnum(char32_t c) { return is_ascii_letter(c) || is_digit(c); }
inline char32_t ascii_lower(char32_t c) { return is_ascii_upper(c) ? c + ('a' - 'A') : c; }
inline bool is_one_of(char32_t c, TextView set) { return set.find(c) != TextView::npos; }

}  // namespace hybrid_mt::text
