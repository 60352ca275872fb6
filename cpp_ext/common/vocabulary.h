#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "common/binary_file.h"

namespace hybrid_mt {

using WordId = uint32_t;
inline constexpr WordId kNoWord = std::numeric_limits<WordId>::max();

// Words and their ids, which count from 0 in order of arrival.
class Vocabulary {
 public:
  Vocabulary() = default;
  Vocabulary(const BinaryFile& file, const std::string& name);
  void save(BinaryWriter& writer, const std::string& name) const;

  WordId add(std::string_view word);
  WordId find(std::string_view word) const { return slots_[slot_of(word)]; }  // Or kNoWord.

  // Valid until the next add().
  std::string_view word(WordId id) const {
    return {characters_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }
  size_t size() const { return starts_.size() - 1; }

 private:
  size_t slot_of(std::string_view word) const;
  void rebuild_slots();

  std::string characters_;
  std::vector<uint64_t> starts_{0};
  std::vector<WordId> slots_{kNoWord};
};

}  // namespace hybrid_mt
