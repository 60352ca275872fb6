#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/corpus.h"

namespace hybrid_mt {

// Where each word occurs in the listed sentences, in the order of the text.
class WordOccurrences {
 public:
  struct Occurrence {
    uint32_t sentence;
    uint16_t position;
    uint16_t length;
  };

  WordOccurrences(const IndexedText& text, std::span<const uint32_t> sentences);

  size_t size() const { return occurrences_.size(); }
  std::span<const Occurrence> of(WordId word) const {
    return {occurrences_.data() + starts_[word], starts_[word + 1] - starts_[word]};
  }

  // Bounds of about `parts` runs of word ids, with like numbers of occurrences.
  std::vector<WordId> split(size_t parts) const;

 private:
  std::vector<size_t> starts_;
  std::vector<Occurrence> occurrences_;
};

}  // namespace hybrid_mt
