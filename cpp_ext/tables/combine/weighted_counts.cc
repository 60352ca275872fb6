// Instance weighting (Sennrich 2012): probabilities from weighted sums of the tables' counts.
//
// The weights decide the proportions. How much to smooth is decided by the unweighted counts,
// which say how much was really seen.
#include <cmath>

#include "tables/combine/lexical_factors.h"
#include "tables/combine/target_totals.h"
#include "tables/combine/weights.h"
#include "tables/scoring.h"

namespace hybrid_mt {
namespace {

// Taken from the probability, a count keeps whatever smoothing its table has.
double joint_count(const Entry& entry, ScoreIndex score, bool raw) {
  if (raw) return entry.pair_count();
  return entry.probabilities[score] * entry.counts[score == kInverse ? kTargetCount : kSourceCount];
}

double times_seen(const Pair& pair) {
  double sum = 0;
  for (const Entry& entry : pair.entries) sum += entry.pair_count();
  return sum;
}

class WeightedCounts : public CombinationMethod {
 public:
  WeightedCounts(TableSet& tables, const WordCounts& words, TableWeights weights, bool good_turing,
                 const Progress& progress)
      : weights_(std::move(weights)),
        good_turing_(good_turing),
        lexicon_(tables, words, weights_),
        target_totals_(tables.scratch(), weights_[kInverse]),
        source_counts_(tables.size()) {
    std::array<size_t, kDiscountedCounts + 2> pairs_with_count{};
    const auto count = [&](std::span<const Pair> pairs) {
      for (const Pair& pair : pairs) {
        target_totals_.add(pair);
        const double seen = std::ceil(times_seen(pair));
        if (seen < pairs_with_count.size()) ++pairs_with_count[static_cast<size_t>(seen)];
      }
    };
    tables.for_each_source(count, part_of(progress, 0, 0.6));
    target_totals_.finish(part_of(progress, 0.6, 1));
    if (good_turing) discounts_ = good_turing_discounts(pairs_with_count);
  }

  void start_source(std::span<const Pair> pairs) override {
    std::ranges::fill(source_counts_, 0);
    for (const Pair& pair : pairs) {
      for (const Entry& entry : pair.entries) {
        source_counts_[entry.table] = entry.counts[kSourceCount];
      }
    }
    source_total_ = std::inner_product(source_counts_.begin(), source_counts_.end(),
                                       weights_[kDirect].begin(), 0.0);
  }

  bool combine(const Pair& pair, CombinedPair& combined) override {
    const double target_total = target_totals_.next();
    const double seen = std::ceil(times_seen(pair));
    const double discount = seen < discounts_.size() ? discounts_[static_cast<size_t>(seen)] : 1;
    combined.probabilities.resize(kStandardScores);
    combined.probabilities[kInverse] =
        discount * weighted(pair, kInverse, good_turing_) / target_total;
    combined.probabilities[kDirect] =
        discount * weighted(pair, kDirect, good_turing_) / source_total_;
    lexicon_.rescore(pair, combined);
    for (size_t score = kStandardScores; score < weights_.size(); ++score) {
      combined.probabilities.push_back(interpolated(pair, score, weights_[score]));
    }
    combined.counts = {target_total, source_total_};
    const bool counted = std::ranges::all_of(pair.entries, &Entry::has_pair_count);
    if (counted) combined.counts.push_back(weighted(pair, kDirect, true));
    combine_reordering(pair, counted, combined.reordering);
    return true;
  }

 private:
  double weighted(const Pair& pair, ScoreIndex score, bool raw) const {
    double sum = 0;
    for (const Entry& entry : pair.entries) {
      sum += weights_[score][entry.table] * joint_count(entry, score, raw);
    }
    return sum;
  }

  // Takes each table's smoothing out, and smooths the mixture once. That needs the pair's counts.
  void combine_reordering(const Pair& pair, bool counted, std::vector<double>& scores) const {
    const double added = counted && pair.entries.size() > 1 ? kOrientationSmoothing : 0;
    const double all_added = size_t{kOrientationCount} * added;
    mix_reordering(
        pair,
        [&](const Entry& entry) { return weights_[kDirect][entry.table] * entry.pair_count(); },
        [&](const Entry& entry, size_t i) {
          const double count = entry.pair_count();
          return std::max(0.0, entry.reordering[i] * (count + all_added) - added) / count;
        },
        scores);
    double seen = 0;
    for (const Entry& entry : pair.entries) {
      if (!entry.reordering.empty()) seen += entry.pair_count();
    }
    for (double& score : scores) score = (score * seen + added) / (seen + all_added);
  }

  TableWeights weights_;
  bool good_turing_;
  MixedLexicon lexicon_;
  TargetTotals target_totals_;
  std::vector<double> discounts_;
  std::vector<double> source_counts_;
  double source_total_ = 0;
};

}  // namespace

std::shared_ptr<CombinationMethod> weighted_counts(TableSet& tables, const WordCounts& words,
                                                   TableWeights weights, bool good_turing,
                                                   const Progress& progress) {
  check_shape(weights, tables, kStandardScores);
  return std::make_shared<WeightedCounts>(tables, words, std::move(weights), good_turing, progress);
}

// Good-Turing's discount does not depend on the weights, so it is left out.
Evidence weighted_counts_evidence(const TableSet& tables, const WordCounts& words,
                                  const DevPairs& dev, size_t score, bool good_turing) {
  if (score >= kStandardScores) return interpolation_evidence(tables, dev, score);
  if (is_lexical(score)) return lexical_evidence(tables, words, dev, score);
  Evidence evidence;
  dev.for_each_known(tables.size(), [&](const DevPair& pair) {
    std::vector<double> joint(tables.size());
    for (const Entry& entry : pair.entries) {
      joint[entry.table] = joint_count(entry, static_cast<ScoreIndex>(score), good_turing);
    }
    evidence.add_pair(pair.occurrences, joint,
                      score == kInverse ? pair.target_counts : pair.source_counts);
  });
  return evidence;
}

}  // namespace hybrid_mt
