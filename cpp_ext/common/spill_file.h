#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hybrid_mt {

struct Scratch {
  std::string folder;
  size_t memory_bytes;
};

// A temporary file with no name, so that even a killed run leaves nothing behind.
class SpillFile {
 public:
  explicit SpillFile(std::string folder);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  void append(std::string_view bytes);
  void write(uint64_t offset, std::string_view bytes);  // For those who never append.
  void read(uint64_t offset, std::span<char> bytes) const;
  uint64_t size() const { return size_; }

 private:
  [[noreturn]] void fail(int error) const;

  std::string folder_;
  int descriptor_;
  uint64_t size_ = 0;
};

}  // namespace hybrid_mt
