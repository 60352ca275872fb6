// Records in sorted runs on disk, and reading several runs as one.
#pragma once

#include <cstring>
#include <vector>

#include "common/spill_file.h"

namespace hybrid_mt {

// Stored as the two sizes, the key and the payload.
struct Record {
  static constexpr size_t kHeaderBytes = 2 * sizeof(uint32_t);

  std::string_view key;
  std::string_view payload;

  static Record at(const char* stored) {
    uint32_t sizes[2];
    std::memcpy(sizes, stored, sizeof sizes);
    stored += kHeaderBytes;
    return {{stored, sizes[0]}, {stored + sizes[0], sizes[1]}};
  }
  size_t stored_size() const { return kHeaderBytes + key.size() + payload.size(); }
  void append_to(std::string& stored) const {
    const uint32_t sizes[]{static_cast<uint32_t>(key.size()),
                           static_cast<uint32_t>(payload.size())};
    stored.append(reinterpret_cast<const char*>(sizes), sizeof sizes).append(key).append(payload);
  }
};

struct SortedRun {
  uint64_t begin;
  uint64_t end;
};

class RecordMerge {
 public:
  static constexpr size_t kBytesPerRun = 1 << 16;

  RecordMerge(const SpillFile& file, std::span<const SortedRun> runs);

  // In order of key. The record stays valid until the next call.
  bool next(Record& record);
  double share_done() const { return static_cast<double>(bytes_given_) / total_bytes_; }

 private:
  struct Cursor {
    SortedRun unread;
    std::string buffer;
    size_t position = 0;
    Record record;
  };
  bool advance(Cursor& cursor);
  void buffer_at_least(Cursor& cursor, size_t bytes);

  const SpillFile& file_;
  std::vector<Cursor> cursors_;
  std::vector<Cursor*> heap_;
  Cursor* current_ = nullptr;  // Not in the heap.
  uint64_t total_bytes_ = 0;
  uint64_t bytes_given_ = 0;
};

}  // namespace hybrid_mt
