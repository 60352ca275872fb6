#include "search/scorers.h"

namespace hybrid_mt {

Scorers::Scorers(const Features& features, std::span<const float> weights, const Sentence& sentence)
    : weights_(weights) {
  size_t first_value = 0;
  for (const auto& feature : features) {
    owned_.push_back(feature->scorer(sentence));
    slots_.push_back({owned_.back().get(), feature->shape.stage, first_value, 0});
    first_value += feature->shape.value_count;
  }
  for (const Stage stage : {kOnPush, kOnPop, kOnShortlist}) {
    if (stage == kOnPop) layout_.telling_begin = layout_.size;
    for (size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].stage != stage) continue;
      slots_[i].first_state = layout_.size;
      layout_.size += features[i]->shape.state_size;
      by_stage_[stage].push_back(slots_[i]);
    }
    if (stage == kOnPop) layout_.telling_end = layout_.size;
  }
}

void Scorers::score_alone(std::span<Option> options) {
  for (const Slot& slot : slots_) {
    tallies_.assign(options.size(), {&weights_[slot.first_value]});
    slot.scorer->score_all_alone(options, tallies_);
    for (size_t i = 0; i < options.size(); ++i) {
      options[i].score += tallies_[i].score;
      if (slot.stage != kNever) options[i].guesses[slot.stage] += tallies_[i].outlook;
    }
  }
}

void Scorers::admit(Option& option) {
  for (const Slot& slot : slots_) {
    Tally tally{&weights_[slot.first_value]};
    slot.scorer->admit(option, tally);
    if (slot.stage != kNever) option.guesses[slot.stage] += tally.outlook;
  }
}

void Scorers::start(StateWord* state) {
  for (const Slot& slot : slots_) slot.scorer->start(state + slot.first_state);
}

void Scorers::extend_all(Stage stage, std::span<Hypothesis* const> hypotheses, bool last) {
  for (Hypothesis* hypothesis : hypotheses)
    hypothesis->outlook -= hypothesis->option->guesses[stage];
  for (const Slot& slot : by_stage_[stage]) {
    extensions_.clear();
    for (Hypothesis* hypothesis : hypotheses)
      extensions_.push_back(extension(slot, *hypothesis, last));
    slot.scorer->extend_all(extensions_);
    for (size_t i = 0; i < hypotheses.size(); ++i) {
      hypotheses[i]->score += extensions_[i].tally.score;
      hypotheses[i]->outlook += extensions_[i].tally.outlook;
    }
  }
}

std::vector<float> Scorers::values_of(std::span<const Option* const> derivation) {
  std::vector<float> values(weights_.size());
  std::vector<StateWord> before(layout_.size), after(layout_.size);
  start(before.data());
  Coverage coverage;
  for (const Option* option : derivation) {
    coverage = coverage.with(option->span);
    const Step step{*option, coverage, option == derivation.back()};
    for (const Slot& slot : slots_) {
      Tally tally{.weights = &weights_[slot.first_value], .values = &values[slot.first_value]};
      slot.scorer->score_alone(*option, tally);
      slot.scorer->extend(step, before.data() + slot.first_state, after.data() + slot.first_state,
                          tally);
    }
    before.swap(after);
  }
  return values;
}

}  // namespace hybrid_mt
