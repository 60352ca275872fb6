// The features that need no context.
#include "features/features.h"
#include "features/simple_feature.h"

namespace hybrid_mt {
namespace {

struct WordPenalty : Scorer {
  void score_alone(const Option& option, Tally& tally) override {
    tally.add(0, -static_cast<float>(option.entry.target.size()));
  }
};

struct PhrasePenalty : Scorer {
  void score_alone(const Option&, Tally& tally) override { tally.add(0, 1); }
};

struct UnknownWordPenalty : Scorer {
  void score_alone(const Option& option, Tally& tally) override {
    if (option.is_unknown) tally.add(0, -100);
  }
};

struct TableScores : Scorer {
  void score_alone(const Option& option, Tally& tally) override {
    for (size_t i = 0; i < option.entry.scores.size(); ++i) tally.add(i, option.entry.scores[i]);
  }
};

}  // namespace

std::shared_ptr<Feature> word_penalty() { return simple_feature<WordPenalty>(); }
std::shared_ptr<Feature> phrase_penalty() { return simple_feature<PhrasePenalty>(); }
std::shared_ptr<Feature> unknown_word_penalty() { return simple_feature<UnknownWordPenalty>(); }
std::shared_ptr<Feature> table_scores(const PhraseTable& table) {
  return simple_feature<TableScores>({.value_count = table.score_count()});
}

}  // namespace hybrid_mt
