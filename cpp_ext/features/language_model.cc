#include <functional>
#include <numbers>

#include "common/lookup_cache.h"
#include "common/ragged.h"
#include "features/features.h"
#include "features/word_map.h"

namespace hybrid_mt {
namespace {

float natural_log(float log10) { return bounded(log10, 1000) * std::numbers::ln10_v<float>; }

class LanguageModelScorer : public Scorer {
 public:
  LanguageModelScorer(const NgramModel& model, WordMap words)
      : model_(model), words_(std::move(words)) {}

  void score_alone(const Option& option, Tally& tally) override {
    NgramModel::State state = model_.empty_state();
    tally.expect(0, score_phrase(option, state));
  }

  // Word by word across the options, so that their waits for memory overlap.
  void score_all_alone(std::span<const Option> options, std::span<Tally> tallies) override {
    totals_.assign(options.size(), 0);
    unfinished_.clear();
    for (uint32_t i = 0; i < options.size(); ++i) unfinished_.push_back({i, model_.empty_state()});
    for (size_t position = 0; !unfinished_.empty(); ++position) {
      std::erase_if(unfinished_, [&](const Unfinished& one) {
        return options[one.option].entry.target.size() == position;
      });
      answers_.clear();
      for (const auto [option, state] : unfinished_) {
        answers_.push_back({state, words_[options[option].entry.target[position]]});
      }
      model_.score_all(answers_);
      for (size_t i = 0; i < answers_.size(); ++i) {
        totals_[unfinished_[i].option] += natural_log(answers_[i].score);
        unfinished_[i].state = answers_[i].state;
      }
    }
    for (size_t i = 0; i < options.size(); ++i) tallies[i].expect(0, totals_[i]);
  }

  void admit(const Option& option, Tally&) override {
    for (const WordId word : option.entry.target) phrases_.push(words_[word]);
    phrases_.end_row();
  }

  void start(StateWord* state) override { *state = model_.start_state(); }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    NgramModel::State state = *before;
    float total = score_phrase(step.option, state);
    if (step.last) total += natural_log(model_.score(state, model_.sentence_end()));
    tally.add(0, total);
    *after = state;
  }

  void extend_all(std::span<Extension> extensions) override {
    // Each phrase goes as far as the cache takes it, then waits for a joint trip to the model.
    for (Extension& one : extensions) {
      *one.after = *one.before;
      advance({&one, 0});
      while (waiting_.size() >= kQueriesPerTrip) ask_model();
    }
    while (!waiting_.empty()) ask_model();
    for (Extension& one : extensions) {
      if (one.step.last)
        one.tally.add(0, natural_log(model_.score(*one.after, model_.sentence_end())));
    }
  }

 private:
  static constexpr size_t kQueriesPerTrip = 32;

  struct Place {
    Extension* extension;
    size_t position;
  };
  struct Unfinished {
    uint32_t option;
    NgramModel::State state;
  };
  struct Transition {
    float score;
    NgramModel::State state;
  };

  static uint64_t key_of(NgramModel::State state, WordId word) {
    return uint64_t{state} << 32 | (word + 1);
  }

  void advance(Place place) {
    Extension& one = *place.extension;
    for (const auto phrase = phrases_[one.step.option.index]; place.position < phrase.size();
         ++place.position) {
      const WordId word = phrase[place.position];
      const Transition* known = cache_.find(key_of(*one.after, word));
      if (!known) {
        waiting_.push_back(place);
        queries_.push_back({*one.after, word});
        return;
      }
      take(*known, one);
    }
  }

  void ask_model() {
    model_.score_all(queries_);
    answered_.swap(waiting_);
    answers_.swap(queries_);
    waiting_.clear();
    queries_.clear();
    for (size_t i = 0; i < answers_.size(); ++i) {
      Extension& one = *answered_[i].extension;
      const Transition transition{natural_log(answers_[i].score), answers_[i].state};
      take(cache_.insert(key_of(*one.after, answers_[i].word), transition), one);
      advance({&one, answered_[i].position + 1});
    }
  }

  static void take(Transition transition, Extension& one) {
    one.tally.add(0, transition.score);
    *one.after = transition.state;
  }

  float score_phrase(const Option& option, NgramModel::State& state) const {
    float total = 0;
    for (const WordId word : option.entry.target) {
      total += natural_log(model_.score(state, words_[word]));
    }
    return total;
  }

  const NgramModel& model_;
  const WordMap words_;
  Ragged<WordId> phrases_;  // By option index.
  LookupCache<Transition> cache_;
  std::vector<Place> waiting_, answered_;
  std::vector<NgramModel::Query> queries_, answers_;
  std::vector<Unfinished> unfinished_;
  std::vector<float> totals_;
};

class LanguageModel : public Feature {
 public:
  LanguageModel(const PhraseTable& table, std::shared_ptr<NgramModel> model)
      : Feature({.stage = kOnPop, .state_size = 1}),
        model_(std::move(model)),
        table_ids_(ids_of(table.target_vocabulary(), std::bind_front(&NgramModel::index, model_))) {
  }

  std::unique_ptr<Scorer> scorer(const Sentence& sentence) const override {
    return std::make_unique<LanguageModelScorer>(
        *model_, WordMap(table_ids_, sentence, std::bind_front(&NgramModel::index, model_)));
  }

 private:
  const std::shared_ptr<NgramModel> model_;
  const std::vector<WordId> table_ids_;
};

}  // namespace

std::shared_ptr<Feature> language_model(const PhraseTable& table,
                                        std::shared_ptr<NgramModel> model) {
  return std::make_shared<LanguageModel>(table, std::move(model));
}

}  // namespace hybrid_mt
