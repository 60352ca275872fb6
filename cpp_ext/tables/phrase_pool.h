// One side's distinct phrases, numbered in order of arrival until they are sorted.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "common/vocabulary.h"
#include "tables/rows.h"

namespace hybrid_mt {

class PhrasePool {
 public:
  explicit PhrasePool(Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  uint32_t add(std::span<const std::string_view> words);

  // Writes the phrases out in sorted order, and notes the place of each.
  void sort_into(Rows<WordId>& sorted);

  uint32_t place(uint32_t phrase) const { return places_[phrase]; }
  uint32_t find_place(std::span<const std::string_view> words);  // Or kNoRow.

 private:
  Vocabulary& vocabulary_;
  RowPool<WordId> pool_;
  std::vector<uint32_t> places_;
  std::vector<WordId> ids_;
};

}  // namespace hybrid_mt
