#include "tables/word_order.h"

#include <algorithm>
#include <numeric>

namespace hybrid_mt {
namespace {

// In a line each word is followed by a space, which sorts after control characters.
bool less_in_line(std::string_view left, std::string_view right) {
  const size_t shared = std::min(left.size(), right.size());
  if (const int order = left.compare(0, shared, right, 0, shared)) return order < 0;
  const auto next = [&](std::string_view word) -> unsigned char {
    return shared < word.size() ? word[shared] : ' ';
  };
  return next(left) < next(right);
}

}  // namespace

std::vector<std::string_view> words_and(const Vocabulary& vocabulary, std::string_view last) {
  std::vector<std::string_view> words(vocabulary.size() + 1, last);
  for (WordId id = 0; id < vocabulary.size(); ++id) words[id] = vocabulary.word(id);
  return words;
}

WordOrder::WordOrder(const Vocabulary& vocabulary)
    : WordOrder(words_and(vocabulary, kColumnSeparator)) {}

WordOrder::WordOrder(const std::vector<std::string_view>& words) : ranks_(words.size()) {
  std::vector<WordId> ids(size());
  std::iota(ids.begin(), ids.end(), 0);
  std::ranges::stable_sort(ids, less_in_line, [&](WordId id) { return words[id]; });
  for (uint32_t rank = 0; rank < ids.size(); ++rank) ranks_[ids[rank]] = rank;
}

bool WordOrder::less(std::span<const WordId> left, std::span<const WordId> right) const {
  const size_t position = std::ranges::mismatch(left, right).in1 - left.begin();
  return rank_at(left, position) < rank_at(right, position);
}

}  // namespace hybrid_mt
