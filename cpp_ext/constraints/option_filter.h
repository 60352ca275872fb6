#pragma once

#include "constraints/constraints.h"
#include "constraints/fidelity.h"

namespace hybrid_mt {

// Decides which options one sentence may use, and where their words come from.
class OptionFilter {
 public:
  static constexpr int kNoOrigin = -1;

  // With no fidelity it accepts every option, as Moses would.
  OptionFilter(const Sentence& sentence, const Fidelity* fidelity, const Constraints& constraints);

  uint32_t longest_anchor() const { return longest_anchor_; }
  bool is_anchor(Span span) const { return anchor_of_[span.begin] == span; }
  bool cuts_anchor(Span span) const;

  // By the phrase pair alone.
  bool is_faithful(Span span, const PhraseEntry& entry);

  // By the rest of the sentence and the constraints.
  bool fits(Span span, const PhraseEntry& entry);

  // Whether each negator stays on its side of every clause's edge. The table's phrases were seen in
  // real translations, but a draft's may be long enough to move one.
  bool keeps_clauses(Span span, const PhraseEntry& entry) const;

  // The source position of each target word of an option that the search used. Only an anchor's
  // own words have its positions.
  std::span<const int> origins(Span span, const PhraseEntry& entry);

 private:
  bool is_anchored(uint32_t position) const { return anchor_of_[position].size() > 0; }
  bool find_origins(Span span, const PhraseEntry& entry);
  bool find_anchor(Span anchor);
  bool keeps_quotes(Span span) const;
  bool keeps_ties() const;
  bool keeps_zone(const Zone& zone, Span span) const;

  const Sentence& sentence_;
  const Fidelity* const fidelity_;
  const Constraints& constraints_;
  std::vector<ClassedWord> source_, target_;
  std::vector<Span> anchor_of_;  // By source position; empty for an ordinary word.
  std::vector<int> origins_;
  std::vector<bool> claimed_;  // By target position: it is an anchor's word.
  uint32_t longest_anchor_ = 1;
  bool is_negative_ = false;
};

}  // namespace hybrid_mt
