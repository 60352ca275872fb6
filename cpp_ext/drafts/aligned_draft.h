#pragma once

#include "drafts/draft.h"
#include "memory/aligned_pair.h"

namespace hybrid_mt {

// A small word is in some phrase with any other, so it is linked to a long one only by chance.
bool may_translate(std::string_view source, std::string_view target);

// One draft, and which of its phrases may be trusted to say what their source says.
class AlignedDraft {
 public:
  // If the drafts are short, it gets no benefit of the doubt for a word that it seems to drop.
  AlignedDraft(const Words& source, const Words& target, const Drafts& all, TableLookup& lookup);

  const AlignedPair& pair() const { return pair_; }

  // False if it seems to translate another sentence, or into another language.
  bool is_related() const { return is_related_; }

  // Whether it seems to have dropped the clause that holds this source word.
  bool omits(uint32_t position) const { return omitted_[position]; }

  // Whether this source word says something of its own, and the draft seems to say it too.
  bool has_content_for(uint32_t position) const { return has_content_[position]; }

  // False if the phrase pair has a hole, or seems to drop or add several words.
  bool is_sound(Span source, Span target) const;

  // The letters that the pair seems to drop, or below 0 to add. A free translation leaves words
  // unexplained on both sides, and a compound keeps their length, so neither counts.
  int loss(Span source, Span target) const;

 private:
  // Running counts of one side's letters.
  struct Side {
    std::vector<int> all{0};
    std::vector<int> unexplained{0};  // Of content words that nothing ties to the other side.

    void add(std::string_view word, bool is_explained);
    bool is_unexplained(uint32_t at) const { return unexplained[at + 1] > unexplained[at]; }
  };

  int doubt(Span source) const;
  void find_omissions(const Words& source);

  const Words& words_;
  const AlignedPair pair_;
  Side source_, target_;
  std::vector<int> unknown_{
      0};  // A running count of the letters of source words that the table lacks.
  std::vector<bool> omitted_, has_content_;
  int most_dropped_;  // Letters, by one phrase.
  bool is_related_;
};

}  // namespace hybrid_mt
