#include "alignment/word_occurrences.h"

#include <numeric>

namespace hybrid_mt {

WordOccurrences::WordOccurrences(const IndexedText& text, std::span<const uint32_t> sentences)
    : starts_(text.vocabulary.size() + 1) {
  for (const uint32_t sentence : sentences) {
    for (const WordId word : text.sentences[sentence]) ++starts_[word + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  occurrences_.resize(starts_.back());
  std::vector<size_t> next = starts_;
  for (const uint32_t sentence : sentences) {
    const auto words = text.sentences[sentence];
    const uint16_t length = words.size();
    for (uint16_t position = 0; position < length; ++position) {
      occurrences_[next[words[position]]++] = {sentence, position, length};
    }
  }
}

std::vector<WordId> WordOccurrences::split(size_t parts) const {
  const WordId words = starts_.size() - 1;
  std::vector<WordId> bounds{0};
  for (WordId word = 0; word < words; ++word) {
    if (starts_[word] - starts_[bounds.back()] > size() / parts) bounds.push_back(word);
  }
  bounds.push_back(words);
  return bounds;
}

}  // namespace hybrid_mt
