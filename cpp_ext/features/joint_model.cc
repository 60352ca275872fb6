#include <algorithm>
#include <functional>

#include "common/hash.h"
#include "common/ragged.h"
#include "features/features.h"
#include "features/lookup_cache.h"
#include "features/word_map.h"
#include "nnjm/affiliation.h"

namespace hybrid_mt {
namespace {

// A good translation scores better with its history than without.
constexpr float kGuessShare = 0.75f;

// The state is the last target ids, oldest first.
class JointModelScorer : public Scorer {
 public:
  JointModelScorer(const JointModel& model, const Sentence& sentence, WordMap words,
                   bool score_sentence_end)
      : model_(model),
        words_(std::move(words)),
        history_length_(model.history_length()),
        sentence_length_(sentence.words.size()),
        score_sentence_end_(score_sentence_end) {
    std::vector<WordId> source;
    for (const auto word : sentence.words) source.push_back(model.source_id(word));
    model.source_rows(source, source_rows_);
  }

  // The source window is known before the search, and says much about which word fits. Scoring
  // with the history left open orders the options and informs the future cost.
  void admit(const Option& option, Tally& tally) override {
    links_.clear();
    for (const PhraseLink link : option.entry.links) links_.push_back({link.source, link.target});
    affiliate(links_, option.span.size(), option.entry.target.size(), positions_);
    for (size_t i = 0; i < option.entry.target.size(); ++i) {
      phrases_.push({words_[option.entry.target[i]], option.span.begin + positions_[i]});
    }
    phrases_.end_row();
    if (text_.size() < history_length_ + option.entry.target.size()) {
      text_.resize(history_length_ + option.entry.target.size());
    }
    std::fill_n(text_.begin(), history_length_, kNoWord);
    tally.expect(0, kGuessShare * score_phrase(option));
  }

  void start(StateWord* state) override {
    std::fill_n(state, history_length_, model_.target_start());
  }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    for (size_t i = 0; i < history_length_; ++i) text_[i] = before[i];
    float total = score_phrase(step.option);
    const WordId* history = text_.data() + step.option.entry.target.size();
    if (step.last && score_sentence_end_) {
      total += score_word({model_.target_end(), sentence_length_}, history);
    }
    tally.add(0, total);
    for (size_t i = 0; i < history_length_; ++i) after[i] = history[i];
  }

 private:
  struct AffiliatedWord {
    WordId id;
    uint32_t position;
  };

  // Appends the phrase to the history at the start of text_.
  float score_phrase(const Option& option) {
    float total = 0;
    WordId* history = text_.data();
    for (const AffiliatedWord word : phrases_[option.index]) {
      total += score_word(word, history);
      history++[history_length_] = word.id;
    }
    return total;
  }

  float score_word(AffiliatedWord word, const WordId* history) {
    uint64_t key = hash_combine(1, uint64_t{word.position} << 32 | word.id);
    for (size_t i = 0; i < history_length_; ++i) key = hash_combine(key, history[i]);
    key |= 1;
    if (const float* known = cache_.find(key)) return *known;
    const float* source_row = source_rows_.data() + word.position * model_.row_size();
    return cache_.insert(key, bounded(model_.score(source_row, history, word.id), 100));
  }

  const JointModel& model_;
  const WordMap words_;
  const size_t history_length_;
  const uint32_t sentence_length_;
  const bool score_sentence_end_;
  AlignedFloats source_rows_;
  Ragged<AffiliatedWord> phrases_;  // By option index.
  LookupCache<float> cache_;
  std::vector<WordId> text_;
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
