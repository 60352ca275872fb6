#include "text/escaping.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/words.h"

namespace hybrid_mt::text {
namespace {

struct Escape {
  char32_t character;
  TextView spelling;
};

// The last three are older spellings, which are read but never written.
constexpr Escape kEscapes[] = {
    {'&', U"&amp;"}, {'|', U"&#124;"},  {'<', U"&lt;"},   {'>', U"&gt;"},
    {'[', U"&#91;"}, {'\'', U"&apos;"}, {'"', U"&quot;"}, {']', U"&#93;"},
    {'|', U"&bar;"}, {'[', U"&bra;"},   {']', U"&ket;"},
};

constexpr size_t kLongestEscape = 8;  // &#12288;

char* write_escaped(char* out, char32_t c) {
  if (is_space(c)) {
    const uint32_t code = is_line_break(c) ? U' ' : c;
    return std::ranges::copy(std::string("&#").append(std::to_string(code)).append(";"), out).out;
  }
  for (const Escape& escape : kEscapes) {
    if (escape.character == c) return std::ranges::copy(escape.spelling, out).out;
  }
  return write_utf8(out, c);
}

// The escape that starts the text, or else its first character.
Escape first_character(TextView text) {
  if (text[0] == '&') {
    for (const Escape& escape : kEscapes) {
      if (text.starts_with(escape.spelling)) return escape;
    }
  }
  if (text.starts_with(U"&#")) {
    char32_t c = 0;
    size_t end = 2;
    for (; end < text.size() && end < 7 && is_digit(text[end]); ++end) c = c * 10 + text[end] - '0';
    if (text.substr(end).starts_with(';') && is_space(c) && !is_line_break(c)) {
      return {c, text.substr(0, end + 1)};
    }
  }
  return {text[0], text.substr(0, 1)};
}

}  // namespace

void append_token(std::string& line, TextView token) {
  if (token.empty()) return;
  if (!line.empty()) line += ' ';
  char buffer[256];
  char* end = buffer;
  for (const char32_t c : token) {
    if (end > std::end(buffer) - kLongestEscape)
      line.append(buffer, std::exchange(end, buffer) - buffer);
    if ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') {
      *end++ = static_cast<char>(c);
    } else {
      end = c > 0xA0 && c < 0x1680 ? write_utf8(end, c) : write_escaped(end, c);
    }
  }
  line.append(buffer, end - buffer);
}

Text unescape(std::string_view token) {
  Text escaped = from_utf8(token);
  if (token.find('&') == token.npos) return escaped;
  Text text;
  for (TextView rest = escaped; !rest.empty();) {
    const Escape first = first_character(rest);
    text += first.character;
    rest.remove_prefix(first.spelling.size());
  }
  return text;
}

std::string escape_again(std::string_view line) {
  std::vector<std::string_view> words;
  split_words(line, words);
  std::string result;
  for (const std::string_view word : words) append_token(result, unescape(word));
  return result;
}

}  // namespace hybrid_mt::text
