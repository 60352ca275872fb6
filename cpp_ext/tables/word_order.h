// The order that `LC_ALL=C sort` gives the lines of a table, as a rank for each word.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/vocabulary.h"

namespace hybrid_mt {

inline constexpr std::string_view kColumnSeparator = "|||";

// The words by id, and one more after them.
std::vector<std::string_view> words_and(const Vocabulary& vocabulary, std::string_view last);

class WordOrder {
 public:
  explicit WordOrder(const std::vector<std::string_view>& words);

  // Also ranks the separator that ends each phrase, under the last id. It sorts after ASCII
  // letters and before all others: "a b ||| ", "a ||| ", "a ü ||| ".
  explicit WordOrder(const Vocabulary& vocabulary);

  size_t size() const { return ranks_.size(); }
  uint32_t rank(WordId word) const { return ranks_[word]; }
  uint32_t rank_at(std::span<const WordId> phrase, size_t position) const {
    return position < phrase.size() ? ranks_[phrase[position]] : ranks_.back();
  }
  bool less(std::span<const WordId> left, std::span<const WordId> right) const;

 private:
  std::vector<uint32_t> ranks_;
};

}  // namespace hybrid_mt
