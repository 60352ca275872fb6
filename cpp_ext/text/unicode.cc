#include "text/unicode.h"

namespace hybrid_mt::text {

Text from_utf8(std::string_view bytes) {
  Text text(bytes.size(), 0);
  size_t length = 0;
  for (size_t i = 0; i < bytes.size();) {
    char32_t c = static_cast<unsigned char>(bytes[i++]);
    if (c >= 0x80) {
      int more = c >= 0xF0 ? 3 : c >= 0xE0 ? 2 : 1;
      c &= 0x3F >> more;
      for (; more > 0 && i < bytes.size(); --more) c = c << 6 | (bytes[i++] & 0x3F);
    }
    text[length++] = c;
  }
  text.resize(length);
  return text;
}

void append_utf8(std::string& bytes, TextView text) {
  for (const char32_t c : text) {
    if (c < 0x80) {
      bytes += static_cast<char>(c);
      continue;
    }
    int more = c >= 0x10000 ? 3 : c >= 0x800 ? 2 : 1;
    bytes += static_cast<char>(0xFF80 >> more | c >> 6 * more);
    while (more-- > 0) bytes += static_cast<char>(0x80 | (c >> 6 * more & 0x3F));
  }
}

std::string to_utf8(TextView text) {
  std::string bytes;
  append_utf8(bytes, text);
  return bytes;
}

}  // namespace hybrid_mt::text
