#include "common/words.h"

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

template <class SeparatorLength>
void split(std::string_view text, std::vector<std::string_view>& parts, SeparatorLength separator) {
  parts.clear();
  size_t start = 0;
  for (size_t position = 0; position < text.size();) {
    const size_t length = separator(text.substr(position));
    if (length == 0) {
      ++position;
      continue;
    }
    if (position > start) parts.push_back(text.substr(start, position - start));
    start = position += length;
  }
  if (start < text.size()) parts.push_back(text.substr(start));
}

}  // namespace

bool is_marker(std::string_view word) {
  return word == kSentenceStart || word == kSentenceEnd || word == kUnknownWord ||
         word == kNullWord;
}

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  split(text, words, space_length);
}

void split_fields(std::string_view text, std::vector<std::string_view>& fields) {
  split(text, fields,
        [](std::string_view rest) -> size_t { return rest[0] == ' ' || rest[0] == '\t'; });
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
