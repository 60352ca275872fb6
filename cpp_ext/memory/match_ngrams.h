#pragma once

#include "memory/recall.h"

namespace hybrid_mt {

// The n-grams of the matches' targets, sentence edges included, as an automaton.
class MatchNgrams {
 public:
  static constexpr uint32_t kOrder = 4;
  static constexpr uint32_t kNone = 0;  // As a word, in no match. As a state, the empty n-gram.
  static constexpr uint32_t kStart = 1, kEnd = 2;

  struct Ngram {
    uint32_t length = 0;
    uint32_t shorter = kNone;  // Without its first word.
    float best = 0;            // The similarity of the best match that has it.
    float mean = 0;            // Over all matches, of the similarity of those that have it.
    uint32_t last_match = UINT32_MAX;
  };

  explicit MatchNgrams(std::span<const Recall::Target> targets);

  uint32_t word(std::string_view text) const {
    const auto found = words_.find(text);
    return found == words_.end() ? kNone : found->second;
  }

  // Calls visit(ngram) for each n-gram that the word ends, and returns the next state.
  template <class Visit>
  uint32_t advance(uint32_t state, uint32_t word, Visit visit) const {
    if (word == kNone) return kNone;
    auto found = longer_.find(key(state, word));
    for (; found == longer_.end(); found = longer_.find(key(state, word))) {
      if (state == kNone) return kNone;
      state = ngrams_[state].shorter;
    }
    const Ngram& longest = ngrams_[found->second];
    for (const Ngram* ngram = &longest; ngram->length > 0; ngram = &ngrams_[ngram->shorter]) {
      visit(*ngram);
    }
    return longest.length == kOrder ? longest.shorter : found->second;
  }

 private:
  static uint64_t key(uint32_t state, uint32_t word) { return uint64_t{state} << 32 | word; }

  std::unordered_map<std::string_view, uint32_t> words_;
  std::unordered_map<uint64_t, uint32_t> longer_;
  std::vector<Ngram> ngrams_{{}};
};

}  // namespace hybrid_mt
