#include <functional>
#include <numbers>

#include "features/features.h"
#include "features/word_map.h"

namespace hybrid_mt {
namespace {

// The floor keeps a probability of zero from making every total infinite.
float natural_log(float log10) { return std::max(log10, -1000.f) * std::numbers::ln10_v<float>; }

class LanguageModelScorer : public Scorer {
 public:
  LanguageModelScorer(const NgramModel& model, WordMap words)
      : model_(model), words_(std::move(words)) {}

  void score_alone(const Option& option, Tally& tally) override {
    NgramModel::State state = model_.empty_state();
    tally.expect(0, score_phrase(option, state));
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
    if (extensions.empty() || extensions[0].step.last) return Scorer::extend_all(extensions);
    // The phrases advance side by side, a word at a time.
    unfinished_.clear();
    for (Extension& one : extensions) {
      *one.after = *one.before;
      unfinished_.push_back(&one);
    }
    for (size_t position = 0; !unfinished_.empty(); ++position) {
      queries_.resize(unfinished_.size());
      for (size_t i = 0; i < queries_.size(); ++i) {
        const Extension& one = *unfinished_[i];
        queries_[i] = {*one.after, words_[one.step.option.entry.target[position]]};
      }
      model_.score_all(queries_);
      size_t kept = 0;
      for (size_t i = 0; i < queries_.size(); ++i) {
        Extension& one = *unfinished_[i];
        *one.after = queries_[i].state;
        one.tally.add(0, natural_log(queries_[i].score));
        unfinished_[kept] = &one;
        kept += position + 1 < one.step.option.entry.target.size();
      }
      unfinished_.resize(kept);
    }
  }

 private:
  float score_phrase(const Option& option, NgramModel::State& state) const {
    float total = 0;
    for (const WordId word : option.entry.target) {
      total += natural_log(model_.score(state, words_[word]));
    }
    return total;
  }

  const NgramModel& model_;
  const WordMap words_;
  std::vector<Extension*> unfinished_;
  std::vector<NgramModel::Query> queries_;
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
