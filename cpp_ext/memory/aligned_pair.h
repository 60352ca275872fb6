#pragma once

#include <optional>

#include "memory/pair_alignment.h"
#include "search/coverage.h"

namespace hybrid_mt {

// One match or draft, and the phrase pairs that agree with its alignment.
class AlignedPair {
 public:
  AlignedPair(const Words& source, const Words& target, TableLookup& lookup,
              bool is_foreign = false);

  const PairAlignment& links() const { return links_; }

  // The shortest translation of a stretch of the source, if it has one that holds nothing else's.
  std::optional<Span> core_of(Span source) const;

  // The translations of a stretch of the source. None drops, adds or swaps a protected token.
  std::vector<Span> translations(Span source) const;

  std::vector<PhraseLink> links_within(Span source, Span target) const;

 private:
  const Words& source_;
  const Words& target_;
  const PairAlignment links_;
  std::vector<bool> linked_;  // By target position.
};

}  // namespace hybrid_mt
