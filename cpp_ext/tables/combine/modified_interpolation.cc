// Sennrich's (2012) modified interpolation. A table that lacks a source phrase or word has no say
// in its translations, and lexical weights come from interpolated word tables.
#include "tables/combine/lexical_factors.h"
#include "tables/combine/weights.h"

namespace hybrid_mt {
namespace {

// 1 for each table that has a say.
void mark_holders(std::span<double> counts) {
  for (double& count : counts) count = count > 0;
}

// Turns a word pair's counts into the terms of a weighted mean of its probabilities.
void as_probabilities(WordCounts::Side side, std::span<double> joint, std::span<double> given) {
  for (size_t table = 0; table < joint.size(); ++table) {
    if (given[table] > 0) joint[table] /= given[table];
  }
  mark_holders(given);
  if (side == WordCounts::kSource) std::ranges::fill(given, 1);
}

class ModifiedInterpolation : public CombinationMethod {
 public:
  ModifiedInterpolation(const TableSet& tables, const WordCounts& words, TableWeights weights)
      : plain_(interpolation(tables, weights)),
        direct_(weights[kDirect]),
        lexicon_(tables, words, weights, as_probabilities),
        holds_source_(tables.size()) {}

  void start_source(std::span<const Pair> pairs) override {
    std::ranges::fill(holds_source_, 0);
    for (const Pair& pair : pairs) {
      for (const Entry& entry : pair.entries) holds_source_[entry.table] = 1;
    }
    share_ = std::inner_product(direct_.begin(), direct_.end(), holds_source_.begin(), 0.0) /
             std::reduce(direct_.begin(), direct_.end());
  }

  bool combine(const Pair& pair, CombinedPair& combined) override {
    plain_->combine(pair, combined);
    combined.probabilities[kDirect] /= share_;
    lexicon_.rescore(pair, combined);
    return true;
  }

 private:
  std::shared_ptr<CombinationMethod> plain_;
  std::vector<double> direct_;
  MixedLexicon lexicon_;
  std::vector<double> holds_source_;
  double share_ = 1;
};

}  // namespace

std::shared_ptr<CombinationMethod> modified_interpolation(const TableSet& tables,
                                                          const WordCounts& words,
                                                          TableWeights weights) {
  check_shape(weights, tables, kStandardScores);
  return std::make_shared<ModifiedInterpolation>(tables, words, std::move(weights));
}

Evidence modified_interpolation_evidence(const TableSet& tables, const WordCounts& words,
                                         const DevPairs& dev, size_t score) {
  if (is_lexical(score)) return lexical_evidence(tables, words, dev, score, as_probabilities);
  if (score != kDirect) return interpolation_evidence(tables, dev, score);
  Evidence evidence;
  dev.for_each_known(tables.size(), [&](const DevPair& pair) {
    std::vector<double> values(tables.size()), holders = pair.source_counts;
    for (const Entry& entry : pair.entries) values[entry.table] = entry.probabilities[score];
    mark_holders(holders);
    evidence.add_pair(pair.occurrences, values, holders);
  });
  return evidence;
}

}  // namespace hybrid_mt
