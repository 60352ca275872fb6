// Rewards for following a translation memory's matches. The feature's values, counted from 1, with
// s the similarity of the best match that has the phrase or n-gram:
//   1-3    for each source word in a phrase from a match: s; s^2; s times the share of the matches
//          with that source phrase that agree
//   4      for each phrase from a match: s
//   5-6    those phrases that the table lacks; their source words
//   7-8    for each target word: the best match's similarity; its square
//   9-12   for each target 1- to 4-gram in a match: s^2
//   13-16  for the same: the matches' mean similarity, counting 0 for one that lacks the n-gram
#include "common/ragged.h"
#include "features/features.h"
#include "features/simple_feature.h"
#include "memory/match_ngrams.h"

namespace hybrid_mt {
namespace {

enum Value : size_t {
  kPhraseWords,
  kPhraseWordsSquared,
  kAgreedWords,
  kPhrases,
  kNewPhrases,
  kNewPhraseWords,
  kLength,
  kLengthSquared,
  kBestNgrams,
  kMeanNgrams = kBestNgrams + MatchNgrams::kOrder,
  kValueCount = kMeanNgrams + MatchNgrams::kOrder,
};

class MemoryScorer : public Scorer {
 public:
  explicit MemoryScorer(const Sentence& sentence)
      : sentence_(sentence), ngrams_(sentence.recall.targets()) {
    for (const auto& target : sentence.recall.targets()) top_ = std::max(top_, target.similarity);
  }

  void score_alone(const Option& option, Tally& tally) override {
    if (!option.recalled) return;
    const float words = option.span.size(), similarity = option.recalled->similarity;
    tally.add(kPhraseWords, words * similarity);
    tally.add(kPhraseWordsSquared, words * similarity * similarity);
    tally.add(kAgreedWords, words * similarity * option.recalled->agreement);
    tally.add(kPhrases, similarity);
    if (option.recalled->in_table) return;
    tally.add(kNewPhrases, 1);
    tally.add(kNewPhraseWords, words);
  }

  void admit(const Option& option, Tally& tally) override {
    for (const WordId id : option.entry.target)
      phrases_.push(ngrams_.word(sentence_.target_word(id)));
    phrases_.end_row();
    Tally alone{tally.weights};
    score(option, MatchNgrams::kNone, alone);
    tally.outlook += alone.score;
  }

  void start(StateWord* state) override {
    *state = ngrams_.advance(MatchNgrams::kNone, MatchNgrams::kStart, [](const auto&) {});
  }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    *after = score(step.option, *before, tally);
    if (step.last) advance(*after, MatchNgrams::kEnd, tally);
  }

 private:
  StateWord score(const Option& option, StateWord state, Tally& tally) const {
    const auto words = phrases_[option.index];
    tally.add(kLength, words.size() * top_);
    tally.add(kLengthSquared, words.size() * top_ * top_);
    for (const uint32_t word : words) state = advance(state, word, tally);
    return state;
  }

  StateWord advance(StateWord state, uint32_t word, Tally& tally) const {
    return ngrams_.advance(state, word, [&](const MatchNgrams::Ngram& ngram) {
      tally.add(kBestNgrams + ngram.length - 1, ngram.best * ngram.best);
      tally.add(kMeanNgrams + ngram.length - 1, ngram.mean);
    });
  }

  const Sentence& sentence_;
  const MatchNgrams ngrams_;
  float top_ = 0;
  Ragged<uint32_t> phrases_;  // By option index.
};

}  // namespace

std::shared_ptr<Feature> memory_rewards() {
  return simple_feature<MemoryScorer>(
      {.value_count = kValueCount, .stage = kOnPop, .state_size = 1});
}

}  // namespace hybrid_mt
