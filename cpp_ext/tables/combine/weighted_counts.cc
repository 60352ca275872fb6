// Instance weighting (Sennrich 2012): probabilities from weighted sums of the tables' counts.
//
// The weights decide the proportions. How much to smooth is decided by the unweighted counts,
// which say how much was really seen.
#include <cmath>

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

// Its links are the likeliest to be those that the pair has most often overall.
const Entry& most_frequent(const Pair& pair) {
  return *std::ranges::max_element(pair.entries, {}, &Entry::pair_count);
}

// Visits, for each word of one side, the word pairs whose mean probability it contributes.
class LexicalFactors {
 public:
  LexicalFactors(const TableSet& tables, const WordCounts& words) : tables_(tables), words_(words) {
    if (words.table_count() != tables.size()) {
      throw std::invalid_argument("each table needs its word counts");
    }
  }

  void load(const Pair& pair) {
    entry_ = &most_frequent(pair);
    words_.look_up(pair, phrases_);
  }

  template <class Visit>
  void for_each(WordCounts::Side side, const Visit& visit) {
    for (size_t position = 0; position < phrases_.words[side].size(); ++position) {
      if (!words_.explain(side, position, phrases_, entry_->links, pairs_)) {
        const bool source = side == WordCounts::kSource;
        tables_.fail(*entry_, std::string(source ? "lex.counts.e2f" : "lex.counts.f2e") +
                                  " lacks a count for word " + std::to_string(position + 1) +
                                  " of the " + (source ? "source" : "target") +
                                  " phrase; were both files made from the same corpus?");
      }
      visit(pairs_);
    }
  }

 private:
  const TableSet& tables_;
  const WordCounts& words_;
  const Entry* entry_ = nullptr;
  WordCounts::Phrases phrases_;
  std::vector<uint32_t> pairs_;
};

class WeightedCounts : public CombinationMethod {
 public:
  WeightedCounts(TableSet& tables, const WordCounts& words, TableWeights weights, bool good_turing,
                 const Progress& progress)
      : weights_(std::move(weights)),
        good_turing_(good_turing),
        factors_(tables, words),
        word_probabilities_{words.probabilities(WordCounts::kSource, weights_[kInverseLexical]),
                            words.probabilities(WordCounts::kTarget, weights_[kDirectLexical])},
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
    factors_.load(pair);
    combined.probabilities = {discount * weighted(pair, kInverse, good_turing_) / target_total,
                              lexical_weight(WordCounts::kSource),
                              discount * weighted(pair, kDirect, good_turing_) / source_total_,
                              lexical_weight(WordCounts::kTarget)};
    for (size_t score = kStandardScores; score < weights_.size(); ++score) {
      combined.probabilities.push_back(interpolated(pair, score, weights_[score]));
    }
    combined.links = most_frequent(pair).links;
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

  double lexical_weight(WordCounts::Side side) {
    double product = 1;
    factors_.for_each(side, [&](std::span<const uint32_t> word_pairs) {
      double sum = 0;
      for (const uint32_t word_pair : word_pairs) sum += word_probabilities_[side][word_pair];
      product *= sum / word_pairs.size();
    });
    return product;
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
  LexicalFactors factors_;
  std::array<std::vector<double>, 2> word_probabilities_;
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
  Evidence evidence;
  LexicalFactors factors(tables, words);
  std::vector<double> joint(tables.size());
  std::vector<double> given(tables.size());
  dev.for_each_known(tables.size(), [&](const DevPair& pair) {
    if (score == kInverse || score == kDirect) {
      std::ranges::fill(joint, 0);
      for (const Entry& entry : pair.entries) {
        joint[entry.table] = joint_count(entry, static_cast<ScoreIndex>(score), good_turing);
      }
      if (std::ranges::max(joint) == 0) return;  // No weights could help it.
      evidence.add_factor(pair.occurrences);
      evidence.add_term(joint, score == kInverse ? pair.target_counts : pair.source_counts);
    } else {
      const auto side = score == kInverseLexical ? WordCounts::kSource : WordCounts::kTarget;
      factors.load(pair);
      factors.for_each(side, [&](std::span<const uint32_t> word_pairs) {
        evidence.add_factor(pair.occurrences);
        for (const uint32_t word_pair : word_pairs) {
          words.counts_of(side, word_pair, joint, given);
          evidence.add_term(joint, given);
        }
      });
    }
    evidence.occurrences += pair.occurrences;
  });
  return evidence;
}

}  // namespace hybrid_mt
