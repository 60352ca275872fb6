#include "common/text_io.h"

#include <charconv>
#include <cmath>

#include "common/decimal.h"
#include "common/error.h"

namespace hybrid_mt {

bool LineReader::next(std::string_view& line) {
  if (position_ >= block_.size()) {
    block_ = source_();
    position_ = 0;
    if (block_.empty()) return false;
  }
  line = std::string_view(block_).substr(position_);
  line = line.substr(0, line.find('\n'));
  position_ += line.size() + 1;
  if (line.ends_with('\r')) line.remove_suffix(1);
  ++line_number_;
  return true;
}

void LineReader::fail(std::string_view cause) const {
  const std::string line = line_number_ ? ", line " + std::to_string(line_number_) : "";
  throw InputError(name_ + line + ": " + std::string(cause));
}

double LineReader::to_double(std::string_view field) const {
  double value = 0;
  if (!parse_decimal(field, value) || std::isnan(value))
    fail(in_quotes(field) + " is not a number");
  return value;
}

size_t LineReader::to_count(std::string_view field) const {
  size_t value = 0;
  const char* end = field.data() + field.size();
  const auto result = std::from_chars(field.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end)
    fail(in_quotes(field) + " is not a whole number");
  return value;
}

std::string in_quotes(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 60);
  // Cut between characters.
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(1, '\'');
  for (const unsigned char byte : text.substr(0, length)) {
    if (byte < ' ' && byte != '\t') {  // It would garble the terminal, or end the message.
      shown += {'\\', 'x', "01"[byte >> 4], "0123456789abcdef"[byte & 15]};
    } else {
      shown += byte;
    }
  }
  return shown.append(length < text.size() ? "...'" : "'");
}

}  // namespace hybrid_mt
