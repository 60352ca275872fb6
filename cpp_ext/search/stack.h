#pragma once

#include "search/handicap.h"

namespace hybrid_mt {

// The surviving hypotheses that cover one number of source words.
class Stack {
 public:
  // Recombines the candidates, and keeps copies.
  void fill(std::span<Hypothesis* const> candidates, StateLayout layout, Handicapper& handicapper,
            bool keep_alternatives);

  std::span<const Hypothesis> hypotheses() const { return hypotheses_; }

  // Each best first.
  const std::vector<std::span<const Hypothesis>>& groups() const { return groups_; }

 private:
  std::vector<Hypothesis*> recombine(std::span<Hypothesis* const> candidates, size_t state_size,
                                     bool keep_alternatives);
  void keep_in_groups(std::span<Hypothesis* const> winners, size_t state_size);

  std::vector<Hypothesis> hypotheses_;
  std::vector<Hypothesis> alternatives_;
  std::vector<StateWord> states_;
  std::vector<std::span<const Hypothesis>> groups_;
};

}  // namespace hybrid_mt
