// Text goes through callbacks, so that the caller owns opening, decompressing and decoding.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace hybrid_mt {

class LineReader {
 public:
  // Gives the next block of whole lines, or an empty string at the end.
  using BlockSource = std::function<std::string()>;

  LineReader(std::string name, BlockSource source)
      : name_(std::move(name)), source_(std::move(source)) {}

  // The line, without its LF or CRLF, stays valid until the next call.
  bool next(std::string_view& line);

  const std::string& name() const { return name_; }
  size_t line_number() const { return line_number_; }

  // Throws an InputError that names the file and the current line.
  [[noreturn]] void fail(std::string_view cause) const;

  // These fail on anything but a whole, valid number. NaN is not one; infinities are.
  double to_double(std::string_view field) const;
  size_t to_count(std::string_view field) const;

 private:
  std::string name_;
  BlockSource source_;
  std::string block_;
  size_t position_ = 0;
  size_t line_number_ = 0;
};

using TextSink = std::function<void(std::string_view)>;

// The text in quotes for an error message, shortened if it is long.
std::string in_quotes(std::string_view text);

}  // namespace hybrid_mt
