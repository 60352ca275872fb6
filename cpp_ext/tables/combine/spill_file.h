#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hybrid_mt {

// A temporary file with no name, so that even a killed run leaves nothing behind.
class SpillFile {
 public:
  explicit SpillFile(std::string folder);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  void append(std::string_view bytes);
  void read(uint64_t offset, std::span<char> bytes) const;
  uint64_t size() const { return size_; }

 private:
  [[noreturn]] void fail(int error) const;

  std::string folder_;
  int descriptor_;
  uint64_t size_ = 0;
  uint64_t sent_ = 0;  // To the disk.
};

}  // namespace hybrid_mt
