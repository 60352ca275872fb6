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
  const size_t start = bytes.size();
  bytes.resize(start + 4 * text.size());
  char* end = bytes.data() + start;
  for (const char32_t c : text) end = write_utf8(end, c);
  bytes.resize(end - bytes.data());
}

std::string to_utf8(TextView text) {
  std::string bytes;
  append_utf8(bytes, text);
  return bytes;
}

}  // namespace hybrid_mt::text
