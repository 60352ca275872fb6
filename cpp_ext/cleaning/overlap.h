// Finding the copies of a test set's lines.
#pragma once

#include <unordered_set>
#include <vector>

#include "cleaning/word_ids.h"
#include "cleaning/word_lines.h"

namespace hybrid_mt::cleaning {

// A copy has a line's words. A near copy of a longer line has other numbers, or up to a fifth of
// its words changed, or the whole line inside it.
class Overlap {
 public:
  explicit Overlap(const WordLines& lines);

  std::vector<uint8_t> copies_in(const WordLines& lines) const;

 private:
  using Words = std::vector<uint32_t>;

  bool has_near_copy(const Words& words) const;

  std::unordered_set<uint64_t> keys_;
  std::vector<Words> lines_;
  WordIds trigrams_;
  std::vector<std::vector<uint32_t>> lines_by_trigram_{{}};
};

}  // namespace hybrid_mt::cleaning
