#pragma once

#include "search/feature.h"

namespace hybrid_mt {

struct Hypothesis {
  const Hypothesis* previous = nullptr;
  const Option* option = nullptr;  // Null for the empty hypothesis.
  StateWord* state = nullptr;
  // The next of the worse hypotheses that recombined into this one. They serve n-best lists.
  const Hypothesis* alternative = nullptr;
  Coverage coverage;
  float score = 0;
  float outlook = 0;   // Future cost, and guesses for the features not asked yet.
  float handicap = 0;  // For resembling a better hypothesis; see Stack::set_handicaps.

  float prospect() const { return score + outlook; }
  float rank() const { return prospect() - handicap; }
};

// Where the features' states lie in a hypothesis's state.
struct StateLayout {
  size_t size = 0;
  // The part that decides most of what the next step scores: the language models'.
  size_t telling_begin = 0;
  size_t telling_end = 0;
};

// The surviving hypotheses that cover one number of source words.
class Stack {
 public:
  // Takes candidates best first, recombines them and keeps copies.
  void fill(std::span<const Hypothesis* const> candidates, StateLayout layout,
            bool keep_alternatives);

  std::span<const Hypothesis> hypotheses() const { return hypotheses_; }

  // Runs of hypotheses, best first, that cover the same words and stop at the same place, and so
  // allow the same next phrases.
  const std::vector<std::span<const Hypothesis>>& groups() const { return groups_; }

 private:
  void set_handicaps(StateLayout layout);
  void group();

  std::vector<Hypothesis> hypotheses_;
  std::vector<Hypothesis> alternatives_;
  std::vector<StateWord> states_;
  std::vector<std::span<const Hypothesis>> groups_;
};

inline uint32_t last_end(const Hypothesis& hypothesis) {
  return hypothesis.option ? hypothesis.option->span.end : 0;
}

}  // namespace hybrid_mt
