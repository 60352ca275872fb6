#include "common/lines.h"

#include <algorithm>
#include <stdexcept>

namespace hybrid_mt {

Lines::Lines(std::string_view text) {
  text_.reserve(text.size() + 1);
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    append(line);
  }
}

void Lines::append(std::string_view line) {
  text_.append(line).push_back('\n');
  starts_.push_back(text_.size());
}

void Lines::extend(const Lines& other) {
  for (size_t row = 1; row <= other.size(); ++row) {
    starts_.push_back(text_.size() + other.starts_[row]);
  }
  text_ += other.text_;
}

Lines Lines::slice(size_t begin, size_t end) const {
  if (begin > end || end > size()) throw std::out_of_range("no such lines");
  Lines part;
  part.text_.assign(text_, starts_[begin], starts_[end] - starts_[begin]);
  for (size_t row = begin + 1; row <= end; ++row) {
    part.starts_.push_back(starts_[row] - starts_[begin]);
  }
  return part;
}

Lines Lines::take(std::span<const int64_t> rows) const {
  size_t bytes = 0;
  for (const size_t row : rows) {
    if (row >= size()) throw std::out_of_range("no such line");
    bytes += starts_[row + 1] - starts_[row];
  }
  Lines taken;
  taken.text_.reserve(bytes);
  for (const size_t row : rows) taken.append((*this)[row]);
  return taken;
}

}  // namespace hybrid_mt
