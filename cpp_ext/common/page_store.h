// Pages of bytes: in memory as far as a budget reaches, and beyond it in a temporary file.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "common/large_vector.h"
#include "common/spill_file.h"

namespace hybrid_mt {

// Safe to share between threads. The folder is not touched until the memory is full.
class PageStore {
 public:
  static constexpr size_t kPageBytes = 1 << 15;

  struct Page {
    char* memory;  // Null if the page is in the file.
    uint64_t offset;
  };

  explicit PageStore(Scratch scratch) : scratch_(std::move(scratch)) {}

  Page put(std::string_view bytes);
  void read(Page page, size_t offset, std::span<char> bytes) const;
  void release(std::span<const Page> pages);

 private:
  Page free_page();

  Scratch scratch_;
  std::mutex mutex_;
  std::vector<LargeVector<char>> slabs_;
  size_t held_bytes_ = 0;
  std::unique_ptr<SpillFile> file_;
  uint64_t file_bytes_ = 0;
  std::vector<Page> free_in_memory_;
  std::vector<Page> free_in_file_;
};

}  // namespace hybrid_mt
