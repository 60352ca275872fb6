// A joint model at work on one sentence: what our decoder and the Moses feature share.
#pragma once

#include <algorithm>

#include "common/bounded.h"
#include "common/hash.h"
#include "common/lookup_cache.h"
#include "nnjm/joint_model.h"

namespace hybrid_mt {

struct AffiliatedWord {
  WordId id;
  uint32_t position;  // In the source sentence.
};

// For one thread. Histories have history_length() ids, oldest first.
class SentenceScorer {
 public:
  SentenceScorer(const JointModel& model, std::span<const WordId> source, bool score_sentence_end)
      : model_(model),
        history_length_(model.history_length()),
        end_{model.target_end(), static_cast<uint32_t>(source.size())},
        score_sentence_end_(score_sentence_end) {
    model.source_rows(source, source_rows_);
  }

  // The source window is known before the search, and says much about which word fits. Scoring
  // with the history left open orders the options and informs the future cost.
  float guess(std::span<const AffiliatedWord> phrase) {
    std::fill_n(room_for(phrase), history_length_, kNoWord);
    return kGuessShare * score_phrase(phrase);
  }

  float extend(std::span<const AffiliatedWord> phrase, bool last, const WordId* before,
               WordId* after) {
    WordId* text = room_for(phrase);
    for (size_t i = 0; i < history_length_; ++i) text[i] = before[i];
    float total = score_phrase(phrase);
    const WordId* history = text + phrase.size();
    if (last && score_sentence_end_) total += score_word(end_, history);
    for (size_t i = 0; i < history_length_; ++i) after[i] = history[i];
    return total;
  }

 private:
  // A good translation scores better with its history than without.
  static constexpr float kGuessShare = 0.75f;

  WordId* room_for(std::span<const AffiliatedWord> phrase) {
    if (text_.size() < history_length_ + phrase.size()) {
      text_.resize(history_length_ + phrase.size());
    }
    return text_.data();
  }

  // Appends the phrase to the history at the start of text_.
  float score_phrase(std::span<const AffiliatedWord> phrase) {
    float total = 0;
    WordId* history = text_.data();
    for (const AffiliatedWord word : phrase) {
      total += score_word(word, history);
      history++[history_length_] = word.id;
    }
    return total;
  }

  float score_word(AffiliatedWord word, const WordId* history) {
    uint64_t key = hash_combine(1, uint64_t{word.position} << 32 | word.id);
    for (size_t i = 0; i < history_length_; ++i) key = hash_combine(key, history[i]);
    key |= 1;
    if (const float* known = cache_.find(key)) return *known;
    const float* source_row = source_rows_.data() + word.position * model_.row_size();
    return cache_.insert(key, bounded(model_.score(source_row, history, word.id), 100));
  }

  const JointModel& model_;
  const size_t history_length_;
  const AffiliatedWord end_;
  const bool score_sentence_end_;
  AlignedFloats source_rows_;
  LookupCache<float> cache_;
  std::vector<WordId> text_;
};

}  // namespace hybrid_mt
