// Sorts occurrences by the words of one side, which it reads from the corpus.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "tables/extraction.h"
#include "tables/word_order.h"

namespace hybrid_mt {

class PhraseSorter {
 public:
  // An occurrence's phrase, and its place among those that were given.
  struct Item {
    uint64_t key;
    uint32_t start;
    uint32_t index;
  };
  using Visit = std::function<void(std::span<const Item>)>;

  PhraseSorter(const IndexedText& text, uint32_t Occurrence::* start, uint8_t Occurrence::* length);

  std::span<const WordId> phrase(const Occurrence& occurrence) const {
    return words_.subspan(occurrence.*start_, occurrence.*length_);
  }

  // Buckets go by a phrase's first two words. They are in order, so each can be sorted alone.
  size_t bucket_count() const { return splitters_.size() + 1; }
  size_t bucket_of(const Occurrence& occurrence) const;

  // Visits the occurrences of each phrase in turn. T is an Occurrence, or derives from it.
  template <class T>
  void sort(std::span<const T> bucket, const Visit& visit) const {
    LargeVector<Item> items(bucket.size());
    std::vector<uint8_t> lengths(bucket.size());
    for (uint32_t i = 0; i < table_index(bucket.size()); ++i) {
      items[i] = {0, bucket[i].*start_, i};
      lengths[i] = bucket[i].*length_;
    }
    sort_from(0, items, lengths, visit);
  }

 private:
  struct Buckets {
    uint16_t first;
    uint16_t last;
  };

  uint64_t opening_of(std::span<const WordId> phrase) const {
    return uint64_t{order_.rank_at(phrase, 0)} << 32 | order_.rank_at(phrase, 1);
  }
  void choose_splitters();
  void sort_from(size_t depth, std::span<Item> items, std::span<const uint8_t> lengths,
                 const Visit& visit) const;

  std::span<const WordId> words_;
  uint32_t Occurrence::* start_;
  uint8_t Occurrence::* length_;
  WordOrder order_;
  size_t rank_bits_;
  std::vector<uint64_t> splitters_;  // The least opening of each bucket but the first.
  std::vector<Buckets> by_first_word_;
};

}  // namespace hybrid_mt
