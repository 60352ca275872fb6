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
  using Visit = std::function<void(std::span<Occurrence>)>;

  PhraseSorter(const IndexedText& text, uint32_t Occurrence::* start, uint8_t Occurrence::* length);

  std::span<const WordId> phrase(const Occurrence& occurrence) const {
    return words_.subspan(occurrence.*start_, occurrence.*length_);
  }

  // Splits by first word, so that the buckets are in order and each can be sorted alone.
  Batches<Occurrence> into_buckets(Batches<Occurrence> batches, const Workers& workers) const;

  // Sorts the bucket, and visits the occurrences of each phrase in turn.
  void sort(std::span<Occurrence> bucket, const Visit& visit) const;

 private:
  struct Keyed {
    uint64_t key;
    Occurrence occurrence;
  };
  void sort_from(size_t depth, std::span<Keyed> keyed, Occurrence* out, const Visit& visit) const;

  std::span<const WordId> words_;
  uint32_t Occurrence::* start_;
  uint8_t Occurrence::* length_;
  WordOrder order_;
  size_t rank_bits_;
};

}  // namespace hybrid_mt
