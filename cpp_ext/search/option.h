// A sentence, and the ways to translate its parts.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "constraints/term_words.h"
#include "drafts/draft_offer.h"
#include "memory/recall.h"
#include "search/coverage.h"
#include "tables/phrase_table.h"

namespace hybrid_mt {

// When the search asks a feature for its score in context. Each stage sees fewer candidates than
// the one before, so a dear feature is spent only on those that the others like.
enum Stage : uint8_t {
  kOnPush,       // Every cell that enters the cube-pruning queue.
  kOnPop,        // Every cell that leaves it.
  kOnShortlist,  // The best of those.
  kStageCount,
  kNever = kStageCount,  // The feature scores phrases alone.
};

struct Sentence {
  const Words& words;
  const Vocabulary& table_words;
  const Recall& recall;
  const DraftOffer& drafts;
  const Words& new_words;
  const TermWords& terms;

  // Target ids are the phrase table's, then one per source word, for copying it through, then
  // the new words of matches and drafts, and then the terms'.
  WordId copy_of(uint32_t position) const { return table_words.size() + position; }
  std::string_view target_word(WordId id) const {
    if (id < table_words.size()) return table_words.word(id);
    id -= table_words.size();
    if (id < words.size()) return words[id];
    id -= words.size();
    return id < new_words.size() ? new_words[id] : terms.words()[id - new_words.size()].text;
  }
};

struct Option {
  Span span;
  PhraseEntry entry;  // A copied word has no table or reordering scores.
  const RecalledPhrase* recalled = nullptr;
  const DraftedPhrase* drafted = nullptr;
  bool is_unknown = false;                   // A word that is copied for want of a translation.
  uint32_t index = 0;                        // Among the sentence's options.
  float score = 0;                           // The weighted sum of what does not depend on context.
  std::array<float, kStageCount> guesses{};  // Of what each stage will add in context.

  float estimate() const {
    return score + guesses[kOnPush] + guesses[kOnPop] + guesses[kOnShortlist];
  }
};

}  // namespace hybrid_mt
