#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace hybrid_mt::cleaning {

// Numbers hashes from 1, in the order of their adding. One that it lacks has the number 0.
class WordIds {
 public:
  uint32_t size() const { return size_; }
  uint32_t find(uint32_t hash) const { return slots_[place(hash)].id; }

  uint32_t add(uint32_t hash) {
    if (const uint32_t id = find(hash)) return id;
    if (2 * size_ > slots_.size()) {
      for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (old.id) slots_[place(old.hash)] = old;
      }
    }
    slots_[place(hash)] = {hash, size_};
    return size_++;
  }

 private:
  struct Slot {
    uint32_t hash;
    uint32_t id;
  };

  size_t place(uint32_t hash) const {
    const size_t mask = slots_.size() - 1;
    size_t at = (hash >> 1) & mask;
    while (slots_[at].id && slots_[at].hash != hash) at = (at + 1) & mask;
    return at;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  uint32_t size_ = 1;
};

}  // namespace hybrid_mt::cleaning
