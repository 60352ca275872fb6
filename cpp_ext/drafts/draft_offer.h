// What the drafts offer for one sentence.
#pragma once

#include <map>

#include "constraints/constraints.h"
#include "drafts/aligned_draft.h"
#include "drafts/draft.h"
#include "memory/recall.h"

namespace hybrid_mt {

struct DraftedPhrase : OfferedPhrase {
  float share = 0;      // That of the drafts which have it.
  int loss = 0;         // As AlignedDraft gives it.
  uint32_t copied = 0;  // Words that it leaves untranslated.
};

class DraftOffer {
 public:
  // The drafts outlive it. One that is empty, overlong or unrelated is passed over.
  DraftOffer(const Words& sentence, const Drafts& drafts, const Constraints& constraints,
             const PhraseTable& table, NewWords& new_words);
  DraftOffer(const DraftOffer&) = delete;

  uint32_t longest_phrase() const { return longest_; }  // In source words.
  std::span<const DraftedPhrase> phrases(Span span) const;

  // Each has its share in place of a similarity.
  const std::vector<Recall::Target>& targets() const { return targets_; }

  // From 0 to 1: how much say the drafts have in this stretch. They have none where they dropped
  // the words, or where a term decides.
  float say_in(Span span) const;

  // The share of the drafts that give this source word a content word.
  float content_at(uint32_t position) const { return content_[position]; }

  float reliance() const { return reliance_; }

 private:
  void add_phrases(const AlignedDraft& aligned, const Recall::Target& draft,
                   const std::vector<WordId>& ids);

  const Words& sentence_;
  const float reliance_;
  uint32_t longest_ = 0;
  std::map<std::pair<uint32_t, uint32_t>, std::vector<DraftedPhrase>> cells_;
  std::vector<Recall::Target> targets_;
  std::vector<float> say_, content_;  // By source position.
};

}  // namespace hybrid_mt
