#pragma once

#include "search/hypothesis.h"

namespace hybrid_mt {

using Features = std::vector<std::shared_ptr<Feature>>;

// All features at work on one sentence, each with its share of the weights and of the state.
class Scorers {
 public:
  Scorers(const Features& features, std::span<const float> weights, const Sentence& sentence);

  const StateLayout& layout() const { return layout_; }

  // These fill in the option's score and guesses.
  void score_alone(std::span<Option> options);
  void admit(Option& option);

  void start(StateWord* state);

  // These replace the option's guess for a stage by the scores of that stage's features.
  void extend(Stage stage, Hypothesis& hypothesis, bool last) {
    hypothesis.outlook -= hypothesis.option->guesses[stage];
    for (const Slot& slot : by_stage_[stage]) {
      Extension one = extension(slot, hypothesis, last);
      slot.scorer->extend(one.step, one.before, one.after, one.tally);
      hypothesis.score += one.tally.score;
      hypothesis.outlook += one.tally.outlook;
    }
  }
  void extend_all(Stage stage, std::span<Hypothesis* const> hypotheses, bool last);

  // Every feature value of a whole derivation, in the order of the weights.
  std::vector<float> values_of(std::span<const Option* const> derivation);

 private:
  struct Slot {
    Scorer* scorer;
    Stage stage;
    size_t first_value;
    size_t first_state;
  };

  Extension extension(const Slot& slot, const Hypothesis& hypothesis, bool last) const {
    return {{*hypothesis.option, hypothesis.coverage, last},
            hypothesis.previous->state + slot.first_state,
            hypothesis.state + slot.first_state,
            {&weights_[slot.first_value]}};
  }

  std::span<const float> weights_;
  StateLayout layout_;
  std::vector<std::unique_ptr<Scorer>> owned_;
  std::vector<Slot> slots_;
  std::array<std::vector<Slot>, kStageCount> by_stage_;
  std::vector<Extension> extensions_;
  std::vector<Tally> tallies_;
};

}  // namespace hybrid_mt
