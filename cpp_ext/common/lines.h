#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hybrid_mt {

// Lines of UTF-8 text in one allocation, each followed by LF.
class Lines {
 public:
  Lines() = default;
  explicit Lines(std::string_view text);  // With LF or CRLF; the last line needs neither.

  void append(std::string_view line);
  void extend(const Lines& other);
  Lines slice(size_t begin, size_t end) const;
  Lines take(std::span<const int64_t> rows) const;

  size_t size() const { return starts_.size() - 1; }
  std::string_view operator[](size_t row) const {
    return {text_.data() + starts_[row], starts_[row + 1] - starts_[row] - 1};
  }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::vector<size_t> starts_{0};
};

}  // namespace hybrid_mt
