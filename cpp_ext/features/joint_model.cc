#include <algorithm>
#include <functional>
#include <optional>

#include "common/ragged.h"
#include "features/features.h"
#include "features/word_map.h"
#include "nnjm/affiliation.h"
#include "nnjm/sentence_scorer.h"

namespace hybrid_mt {
namespace {

std::vector<WordId> source_ids(const JointModel& model, const Sentence& sentence) {
  std::vector<WordId> ids;
  for (const auto word : sentence.words) ids.push_back(model.source_id(word));
  return ids;
}

// The state is the last target ids, oldest first.
class JointModelScorer : public Scorer {
 public:
  JointModelScorer(const JointModel& model, const Sentence& sentence, WordMap words,
                   bool score_sentence_end)
      : model_(model),
        words_(std::move(words)),
        source_(source_ids(model, sentence)),
        score_sentence_end_(score_sentence_end),
        scorer_(model, source_, score_sentence_end, Precision::kNarrow) {}

  void admit(const Option& option, Tally& tally) override {
    links_.clear();
    for (const PhraseLink link : option.entry.links) links_.push_back({link.source, link.target});
    affiliate(links_, option.span.size(), option.entry.target.size(), positions_);
    for (size_t i = 0; i < option.entry.target.size(); ++i) {
      phrases_.push({words_[option.entry.target[i]], option.span.begin + positions_[i]});
    }
    phrases_.end_row();
    tally.expect(0, scorer_.guess(phrases_[option.index]));
  }

  void start(StateWord* state) override {
    std::fill_n(state, model_.history_length(), model_.target_start());
  }

  // The search asks in batches. This is for the values that are shown and tuned on.
  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    if (!exact_) exact_.emplace(model_, source_, score_sentence_end_, Precision::kExact);
    tally.add(0, exact_->extend(phrases_[step.option.index], step.last, before, after));
  }

  void extend_all(std::span<Extension> extensions) override {
    for (const Extension& one : extensions) {
      scorer_.add_to_batch(phrases_[one.step.option.index], one.step.last, one.before, one.after);
    }
    const auto scores = scorer_.score_batch();
    for (size_t i = 0; i < scores.size(); ++i) extensions[i].tally.add(0, scores[i]);
  }

 private:
  const JointModel& model_;
  const WordMap words_;
  const std::vector<WordId> source_;
  const bool score_sentence_end_;
  SentenceScorer scorer_;
  std::optional<SentenceScorer> exact_;
  Ragged<AffiliatedWord> phrases_;  // By option index.
  std::vector<Link> links_;
  std::vector<uint16_t> positions_;
};

class JointModelFeature : public Feature {
 public:
  JointModelFeature(const PhraseTable& table, std::shared_ptr<JointModel> model,
                    bool score_sentence_end)
      : Feature({.stage = kOnShortlist, .state_size = model->history_length()}),
        model_(std::move(model)),
        table_ids_(
            ids_of(table.target_vocabulary(), std::bind_front(&JointModel::target_id, model_))),
        score_sentence_end_(score_sentence_end) {}

  std::unique_ptr<Scorer> scorer(const Sentence& sentence) const override {
    WordMap words(table_ids_, sentence, std::bind_front(&JointModel::target_id, model_));
    return std::make_unique<JointModelScorer>(*model_, sentence, std::move(words),
                                              score_sentence_end_);
  }

 private:
  const std::shared_ptr<JointModel> model_;
  const std::vector<WordId> table_ids_;
  const bool score_sentence_end_;
};

}  // namespace

std::shared_ptr<Feature> joint_model(const PhraseTable& table, std::shared_ptr<JointModel> model,
                                     bool score_sentence_end) {
  return std::make_shared<JointModelFeature>(table, std::move(model), score_sentence_end);
}

}  // namespace hybrid_mt
