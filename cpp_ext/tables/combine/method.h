// The interface of the ways to combine tables, and the ways themselves.
#pragma once

#include <algorithm>
#include <memory>

#include "tables/combine/table_set.h"
#include "tables/combine/word_counts.h"

namespace hybrid_mt {

struct CombinedPair {
  std::vector<double> probabilities;
  std::span<const PhraseLink> links;
  std::vector<double> counts;
  std::vector<double> reordering;

  // The entry as it is.
  void assign(const Entry& entry) {
    probabilities.assign(entry.probabilities.begin(), entry.probabilities.end());
    links = entry.links;
    counts.assign(entry.counts.begin(), entry.counts.end());
    reordering.assign(entry.reordering.begin(), entry.reordering.end());
  }
};

// Sees every pair once, in sorted order. It borrows what it was made from.
class CombinationMethod {
 public:
  virtual ~CombinationMethod() = default;

  virtual void start_source(std::span<const Pair> /*pairs*/) {}
  // Returns false to leave the pair out.
  virtual bool combine(const Pair& pair, CombinedPair& combined) = 0;
};

// Positive; by score, then table. Scores after the last row are dropped.
using TableWeights = std::vector<std::vector<double>>;

std::shared_ptr<CombinationMethod> interpolation(const TableSet& tables, TableWeights weights);

std::shared_ptr<CombinationMethod> modified_interpolation(const TableSet& tables,
                                                          const WordCounts& words,
                                                          TableWeights weights);

// Scores after Moses's four are interpolated. Walks the tables once to add up their counts.
std::shared_ptr<CombinationMethod> weighted_counts(TableSet& tables, const WordCounts& words,
                                                   TableWeights weights, bool good_turing,
                                                   const Progress& progress);

// Later tables add pairs of at most `longest_new_source` words. Back-off has no `provenance`.
std::shared_ptr<CombinationMethod> fill_up(const TableSet& tables, bool provenance,
                                           size_t longest_new_source);

enum class DomainFeatures { kIndicator, kRatio, kSubset };

std::shared_ptr<CombinationMethod> with_domain_features(const TableSet& tables,
                                                        std::shared_ptr<CombinationMethod> base,
                                                        DomainFeatures kind);

// One score of the dev pairs, as a function of the tables' weights w. It is a product of factors,
// each the mean of its terms, and a term is (numerators . w) / (denominators . w).
struct Evidence {
  std::vector<double> numerators;  // By term, then table.
  std::vector<double> denominators;
  std::vector<uint32_t> factor_of_term;
  std::vector<double> occurrences_of_factor;
  double occurrences = 0;  // Of pairs.

  void add_factor(double pair_occurrences) { occurrences_of_factor.push_back(pair_occurrences); }
  void add_term(std::span<const double> above, std::span<const double> below) {
    numerators.insert(numerators.end(), above.begin(), above.end());
    denominators.insert(denominators.end(), below.begin(), below.end());
    factor_of_term.push_back(occurrences_of_factor.size() - 1);
  }
  // For a score of one term.
  void add_pair(double times, std::span<const double> above, std::span<const double> below) {
    if (std::ranges::max(above) == 0) return;  // No weights could help it.
    occurrences += times;
    add_factor(times);
    add_term(above, below);
  }
};

Evidence interpolation_evidence(const TableSet& tables, const DevPairs& dev, size_t score);
Evidence modified_interpolation_evidence(const TableSet& tables, const WordCounts& words,
                                         const DevPairs& dev, size_t score);
Evidence weighted_counts_evidence(const TableSet& tables, const WordCounts& words,
                                  const DevPairs& dev, size_t score, bool good_turing);

}  // namespace hybrid_mt
