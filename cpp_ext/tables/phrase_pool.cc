#include "tables/phrase_pool.h"

#include <bit>

#include "tables/word_order.h"

namespace hybrid_mt {

uint32_t PhrasePool::add(std::span<const std::string_view> words) {
  ids_.clear();
  for (const auto word : words) ids_.push_back(vocabulary_.add(word));
  return pool_.add(ids_);
}

void PhrasePool::sort_into(Rows<WordId>& sorted) {
  const Rows<WordId>& rows = pool_.rows();
  const WordOrder order(vocabulary_);
  // The ranks of the first few words settle most comparisons without a look at the rows.
  struct Keyed {
    uint64_t key;
    uint32_t phrase;
  };
  const size_t rank_bits = std::bit_width(order.size());
  std::vector<Keyed> phrases(rows.size());
  for (uint32_t phrase = 0; phrase < rows.size(); ++phrase) {
    uint64_t key = 0;
    for (size_t position = 0; position < 64 / rank_bits; ++position) {
      key = key << rank_bits | order.rank_at(rows[phrase], position);
    }
    phrases[phrase] = {key, phrase};
  }
  std::ranges::sort(phrases, [&](const Keyed& left, const Keyed& right) {
    if (left.key != right.key) return left.key < right.key;
    return order.less(rows[left.phrase], rows[right.phrase]);
  });
  places_.resize(rows.size());
  sorted.values.reserve(rows.values.size());
  for (const Keyed& keyed : phrases) {
    places_[keyed.phrase] = sorted.size();
    sorted.push(rows[keyed.phrase]);
  }
}

uint32_t PhrasePool::find_place(std::span<const std::string_view> words) {
  ids_.clear();
  for (const auto word : words) ids_.push_back(vocabulary_.find(word));
  const uint32_t phrase = pool_.find(ids_);
  return phrase == kNoRow ? kNoRow : place(phrase);
}

}  // namespace hybrid_mt
