// A joint model at work on one sentence: what our decoder and the Moses feature share.
#pragma once

#include <algorithm>

#include "common/bounded.h"
#include "common/hash.h"
#include "common/lookup_cache.h"
#include "nnjm/source_rows.h"

namespace hybrid_mt {

struct AffiliatedWord {
  WordId id;
  uint32_t position;  // In the source sentence.
};

// For one thread. Histories have history_length() ids, oldest first.
class SentenceScorer {
 public:
  SentenceScorer(const JointModel& model, std::span<const WordId> source, bool score_sentence_end,
                 Precision precision)
      : rows_(model, source, precision),
        history_length_(model.history_length()),
        end_{model.target_end(), static_cast<uint32_t>(source.size())},
        score_sentence_end_(score_sentence_end) {}

  // The source window is known before the search, and says much about which word fits. Scoring
  // with the history left open orders the options and informs the future cost.
  float guess(std::span<const AffiliatedWord> phrase) {
    WordId history[kMaxHistoryLength];
    std::fill_n(history, history_length_, kNoWord);
    return kGuessShare * extend(phrase, false, history, history);
  }

  float extend(std::span<const AffiliatedWord> phrase, bool last, const WordId* before,
               WordId* after) {
    add_to_batch(phrase, last, before, after);
    return score_batch()[0];
  }

  // `after` is written at once: only the score waits.
  void add_to_batch(std::span<const AffiliatedWord> phrase, bool last, const WordId* before,
                    WordId* after) {
    const size_t start = text_.size();
    for (size_t i = 0; i < history_length_; ++i) text_.push_back(before[i]);
    totals_.push_back(0);
    for (const AffiliatedWord word : phrase) ask(word);
    const WordId* history = text_.data() + start + phrase.size();
    for (size_t i = 0; i < history_length_; ++i) after[i] = history[i];
    if (last && score_sentence_end_) ask(end_);
  }

  // The score of each phrase that was added, valid until the next call.
  std::span<const float> score_batch() {
    for (const Lookup& lookup : lookups_) {
      const float* known = cache_.find(lookup.key);
      totals_[lookup.phrase] += known ? *known : cache_.insert(lookup.key, compute(lookup));
    }
    scores_.swap(totals_);
    totals_.clear();
    lookups_.clear();
    text_.clear();
    return scores_;
  }

 private:
  // A good translation scores better with its history than without.
  static constexpr float kGuessShare = 0.75f;

  struct Lookup {
    uint64_t key;
    uint32_t position;
    uint32_t history;  // Where it starts in text_. The word follows it.
    uint32_t phrase;
  };

  void ask(AffiliatedWord word) {
    const uint32_t history = text_.size() - history_length_;
    uint64_t key = hash_combine(1, uint64_t{word.position} << 32 | word.id);
    for (size_t i = 0; i < history_length_; ++i) key = hash_combine(key, text_[history + i]);
    text_.push_back(word.id);
    lookups_.push_back(
        {key | 1, word.position, history, static_cast<uint32_t>(totals_.size() - 1)});
  }

  float compute(const Lookup& lookup) const {
    const WordId* history = &text_[lookup.history];
    return bounded(rows_.score(lookup.position, history, history[history_length_]), 100);
  }

  const SourceRows rows_;
  const size_t history_length_;
  const AffiliatedWord end_;
  const bool score_sentence_end_;
  LookupCache<float> cache_;
  std::vector<WordId> text_;
  std::vector<Lookup> lookups_;
  std::vector<float> totals_, scores_;
};

}  // namespace hybrid_mt
