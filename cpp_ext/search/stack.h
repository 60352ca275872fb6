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
  float outlook = 0;  // Future cost, and guesses for the features not asked yet.

  float rank() const { return score + outlook; }
};

// The surviving hypotheses that cover one number of source words.
class Stack {
 public:
  // Takes candidates best first, recombines them and keeps copies of the best `capacity`.
  void fill(std::span<const Hypothesis* const> candidates, size_t state_size, size_t capacity,
            bool keep_alternatives);

  std::span<const Hypothesis> hypotheses() const { return hypotheses_; }

  // Runs of hypotheses, best first, that cover the same words and stop at the same place, and so
  // allow the same next phrases.
  const std::vector<std::span<const Hypothesis>>& groups() const { return groups_; }

 private:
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
