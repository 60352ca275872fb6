// What it costs to depart from another engine's drafts. The feature's values, counted from 1:
//   1-4    target 1- to 4-grams that the drafts lack, by the drafts' shares, as negative numbers
//   5      target words
//   6-7    source words in phrases from a draft, by its share; the number of those phrases
//   8-9    those phrases that the table lacks; their source words
//   10-12  the words that such a phrase seems to drop, to add, and to leave untranslated
//   13     words that the drafts translate and another phrase drops
//   14     the sum of 1-4, with a reward for length and a price for 13, times the sentence's
//          reliance on its drafts, which hybrid_mt/decoding/drafts/evidence.py sets
#include "common/ragged.h"
#include "features/features.h"
#include "features/simple_feature.h"
#include "memory/match_ngrams.h"

namespace hybrid_mt {
namespace {

constexpr float kLettersPerWord = 6;
// Leaving out a draft's word makes 6 misses, and adding a word 10. This offsets the pull towards
// short translations.
constexpr float kLengthBalance = 3;
constexpr float kMissesPerLostWord = 10;

enum Value : size_t {
  kMissedNgrams,
  kLength = kMissedNgrams + MatchNgrams::kOrder,
  kPhraseWords,
  kPhrases,
  kNewPhrases,
  kNewPhraseWords,
  kDroppedWords,
  kAddedWords,
  kCopiedWords,
  kLostWords,
  kMissesByReliance,
  kValueCount,
};

class DraftScorer : public Scorer {
 public:
  explicit DraftScorer(const Sentence& sentence)
      : sentence_(sentence), drafts_(sentence.drafts), ngrams_(drafts_.targets()) {}

  void score_alone(const Option& option, Tally& tally) override {
    if (!option.drafted) return;
    const DraftedPhrase& phrase = *option.drafted;
    tally.add(kPhraseWords, option.span.size() * phrase.share);
    tally.add(kPhrases, 1);
    if (phrase.in_table) return;
    tally.add(kNewPhrases, 1);
    tally.add(kNewPhraseWords, option.span.size());
    tally.add(phrase.loss > 0 ? kDroppedWords : kAddedWords,
              std::abs(phrase.loss) / kLettersPerWord);
    tally.add(kCopiedWords, phrase.copied);
  }

  void admit(const Option& option, Tally& tally) override {
    for (const WordId id : option.entry.target)
      phrases_.push(ngrams_.word(sentence_.target_word(id)));
    phrases_.end_row();
    contexts_.push_back({drafts_.say_in(option.span), lost_words(option)});
    Tally alone{tally.weights};
    score(option, MatchNgrams::kNone, false, alone);
    tally.outlook += alone.score;
  }

  void start(StateWord* state) override {
    *state = ngrams_.advance(MatchNgrams::kNone, MatchNgrams::kStart, [](const auto&) {});
  }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    *after = score(step.option, *before, step.last, tally);
  }

 private:
  struct Context {
    float say, lost;
  };

  // The words that the drafts translate and the option drops. It then has few n-grams to miss,
  // which must not make it cheap.
  float lost_words(const Option& option) const {
    if (option.entry.links.empty() || option.drafted) return 0;
    uint64_t kept = 0;
    for (const PhraseLink link : option.entry.links) {
      const bool is_kept = may_translate(sentence_.words[option.span.begin + link.source],
                                         sentence_.target_word(option.entry.target[link.target]));
      kept |= uint64_t{is_kept} << link.source;
    }
    float count = 0;
    for (uint32_t at = 0; at < option.span.size(); ++at) {
      if (!(kept >> at & 1)) count += drafts_.content_at(option.span.begin + at);
    }
    return count;
  }

  // Misses are counted, and not hits, so that nothing is gained by saying a draft's words twice.
  StateWord score(const Option& option, StateWord state, bool last, Tally& tally) const {
    const auto words = phrases_[option.index];
    const auto [say, lost] = contexts_[option.index];
    const float count = drafts_.targets().size();
    std::array<float, MatchNgrams::kOrder> misses;
    misses.fill(words.size() + last);
    const auto hit = [&](const auto& ngram) { misses[ngram.length - 1] -= ngram.mean * count; };
    for (const uint32_t word : words) state = ngrams_.advance(state, word, hit);
    if (last) ngrams_.advance(state, MatchNgrams::kEnd, hit);
    for (size_t order = 0; order < misses.size(); ++order) {
      tally.add(kMissedNgrams + order, -say * misses[order]);
      tally.add(kMissesByReliance, -say * misses[order] * drafts_.reliance());
    }
    tally.add(kLostWords, lost);
    tally.add(kLength, say * words.size());
    tally.add(kMissesByReliance, (kLengthBalance * say * words.size() - kMissesPerLostWord * lost) *
                                     drafts_.reliance());
    return state;
  }

  const Sentence& sentence_;
  const DraftOffer& drafts_;
  const MatchNgrams ngrams_;
  Ragged<uint32_t> phrases_;  // By option index, as is the next.
  std::vector<Context> contexts_;
};

}  // namespace

std::shared_ptr<Feature> draft_rewards() {
  return simple_feature<DraftScorer>(
      {.value_count = kValueCount, .stage = kOnPop, .state_size = 1});
}

}  // namespace hybrid_mt
