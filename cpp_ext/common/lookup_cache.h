#pragma once

#include <cstdint>
#include <vector>

namespace hybrid_mt {

// Remembers recent lookups by a non-zero 64-bit key; a newer one pushes an older one out. Nearby
// stacks repeat each other's lookups, so a table that fits in the processor's cache is enough.
template <class Value>
class LookupCache {
 public:
  const Value* find(uint64_t key) const {
    const Entry& entry = entries_[slot_of(key)];
    return entry.key == key ? &entry.value : nullptr;
  }

  Value insert(uint64_t key, Value value) { return (entries_[slot_of(key)] = {key, value}).value; }

 private:
  static constexpr int kBits = 13;
  static size_t slot_of(uint64_t key) { return key * 0x9E3779B97F4A7C15ULL >> (64 - kBits); }

  struct Entry {
    uint64_t key = 0;
    Value value{};
  };
  std::vector<Entry> entries_ = std::vector<Entry>(size_t{1} << kBits);
};

}  // namespace hybrid_mt
