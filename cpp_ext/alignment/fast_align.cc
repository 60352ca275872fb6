#include "alignment/fast_align.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "alignment/diagonal_prior.h"
#include "alignment/word_occurrences.h"

namespace hybrid_mt {
namespace {

constexpr double kNullOdds = 0.08 / (1 - 0.08);
constexpr double kDirichletPrior = 0.01;
constexpr double kFirstTension = 4;
constexpr double kLowestTension = 0.1;
constexpr double kHighestTension = 14;
constexpr size_t kTensionSteps = 8;
constexpr double kTensionRate = 20;

// exp(digamma(x)), by the recurrence up to where the asymptotic series is accurate enough.
double exp_digamma(double x) {
  const double y = x + 3.5;
  const double inverse = 1 / y;
  const double square = inverse * inverse;
  const double series =
      y + inverse * (1.0 / 24 - square * (37.0 / 5760 - square * 10313 / 2903040));
  const double outer = x * (x + 3);
  const double reciprocals = (2 * x + 3) * (2 * outer + 2) / (outer * (outer + 2));  // x to x + 3.
  return series * std::exp(-reciprocals);
}

// Visits the corpus by predicted word rather than by sentence. All that a word's occurrences read
// and write is that word's row of the table, which one thread spreads out in an array: there is no
// hashing and no locking, and every sum is taken in the same order whatever the number of threads.
class Trainer {
 public:
  Trainer(const IndexedText& given, const IndexedText& predicted, std::span<const uint32_t> pairs,
          size_t threads)
      : given_(given.sentences),
        predicted_(predicted.sentences),
        threads_(threads),
        null_(given.vocabulary.size()),
        occurrences_(predicted, pairs),
        tasks_(occurrences_.split(std::max<size_t>(64, 4 * threads))),
        rows_(predicted.vocabulary.size()) {
    for (const uint32_t pair : pairs) {
      ++shapes_[{predicted_[pair].size(), given_[pair].size()}];
      longest_ = std::max({longest_, predicted_[pair].size(), given_[pair].size()});
    }
  }

  void train(const Progress& progress) {
    const bool first = scales_.empty();
    const DiagonalPrior prior(tension_, longest_);
    std::vector<double> distances(rows_.size());
    for_each_word(progress, [&](WordId word, std::vector<Cell>& cells) {
      if (first) rows_[word] = find_partners(word, cells);
      distances[word] = collect_counts(word, prior, cells);
      for (Entry& entry : rows_[word]) entry.count = std::exchange(cells[entry.given].count, 0);
    });
    normalise();
    if (!first) fit_tension(std::accumulate(distances.begin(), distances.end(), 0.0));
  }

  std::vector<Position> best_links(const Progress& progress) {
    const DiagonalPrior prior(tension_, longest_);
    std::vector<Position> links(predicted_.values().size(), kUnaligned);
    for_each_word(progress, [&](WordId word, std::vector<Cell>& cells) {
      for_each_occurrence(word, [&](Occurrence at, std::span<const WordId> words) {
        const auto& here = prior.factors(at.length)[at.position];
        const auto* there = prior.factors(words.size());
        double best = null_score(prior, at, words.size(), cells);
        Position link = kUnaligned;
        for (size_t i = 0; i < words.size(); ++i) {
          const double score = cells[words[i]].probability * DiagonalPrior::weight(here, there[i]);
          if (score > best) {
            best = score;
            link = i;
          }
        }
        links[predicted_.start(at.sentence) + at.position] = link;
      });
    });
    return links;
  }

 private:
  using Occurrence = WordOccurrences::Occurrence;

  // A row keeps expected counts, since the probabilities that they give can underflow a float.
  struct Entry {
    WordId given;
    float count;
  };

  struct Cell {
    double probability;
    double count;
  };

  // Calls visit(word, cells) with the word's probabilities in `cells`, by given word.
  template <class Visit>
  void for_each_word(const Progress& progress, Visit visit) {
    const auto task = [&](size_t index) {
      std::vector<Cell> cells(null_ + 1, {1, 0});
      for (WordId word = tasks_[index]; word < tasks_[index + 1]; ++word) {
        if (occurrences_.of(word).empty()) continue;
        for (const Entry& entry : rows_[word]) {
          cells[entry.given].probability =
              exp_digamma(entry.count + kDirichletPrior) * scales_[entry.given];
        }
        visit(word, cells);
      }
    };
    parallel_for(tasks_.size() - 1, threads_, task, progress);
  }

  // Calls visit(occurrence, given sentence).
  template <class Visit>
  void for_each_occurrence(WordId word, Visit visit) const {
    const auto all = occurrences_.of(word);
    for (size_t i = 0; i < all.size(); ++i) {
      if (i + 3 < all.size()) {
        const auto coming = given_[all[i + 3].sentence];
        __builtin_prefetch(&coming.front());
        __builtin_prefetch(&coming.back());
      }
      visit(all[i], given_[all[i].sentence]);
    }
  }

  // The given words that share a pair with this one.
  std::vector<Entry> find_partners(WordId word, std::vector<Cell>& cells) const {
    std::vector<Entry> row{{null_, 0}};
    for_each_occurrence(word, [&](Occurrence, std::span<const WordId> words) {
      for (const WordId partner : words) {
        if (std::exchange(cells[partner].count, 1) == 0) row.push_back({partner, 0});
      }
    });
    for (const Entry& entry : row) cells[entry.given].count = 0;
    row.shrink_to_fit();
    return row;
  }

  // On the scale of the prior's weights, which are not normalised.
  double null_score(const DiagonalPrior& prior, Occurrence at, size_t given_length,
                    const std::vector<Cell>& cells) const {
    const double total_weight = prior.sums(at.position, at.length, given_length).weight;
    return cells[null_].probability * kNullOdds * total_weight;
  }

  // Returns the expected total distance of the word's links from the diagonal.
  double collect_counts(WordId word, const DiagonalPrior& prior, std::vector<Cell>& cells) const {
    std::vector<double> scores(longest_);
    double total_distance = 0;
    for_each_occurrence(word, [&](Occurrence at, std::span<const WordId> words) {
      const auto& here = prior.factors(at.length)[at.position];
      const auto* there = prior.factors(words.size());
      const double unaligned = null_score(prior, at, words.size(), cells);
      // fast_align measures from one word earlier than its prior does, which holds the tension
      // down. Its results are the ones to match.
      const double place = here.place - 1.0 / at.length;
      double total = unaligned;
      double distance = 0;
      for (size_t i = 0; i < words.size(); ++i) {
        const double score = cells[words[i]].probability * DiagonalPrior::weight(here, there[i]);
        scores[i] = score;
        total += score;
        distance += score * std::abs(there[i].place - place);
      }
      const double scale = 1 / total;
      cells[null_].count += unaligned * scale;
      for (size_t i = 0; i < words.size(); ++i) cells[words[i]].count += scores[i] * scale;
      total_distance += distance * scale;
    });
    return total_distance;
  }

  // The variational Bayes update: exp(digamma(count)) over the same of the given word's total.
  void normalise() {
    scales_.assign(null_ + 1, 0);
    for (const std::vector<Entry>& row : rows_) {
      for (const Entry& entry : row) scales_[entry.given] += entry.count + kDirichletPrior;
    }
    for (double& scale : scales_) scale = scale > 0 ? 1 / exp_digamma(scale) : 0;
  }

  // Gradient steps towards the tension under which the prior expects the observed distance.
  void fit_tension(double observed_distance) {
    for (size_t step = 0; step < kTensionSteps; ++step) {
      const DiagonalPrior prior(tension_, longest_);
      double expected_distance = 0;
      for (const auto& [shape, pairs] : shapes_) {
        for (size_t position = 0; position < shape.first; ++position) {
          const auto sums = prior.sums(position, shape.first, shape.second);
          expected_distance += pairs * sums.weighted_distance / sums.weight;
        }
      }
      const double gradient = (expected_distance - observed_distance) / occurrences_.size();
      tension_ = std::clamp(tension_ + kTensionRate * gradient, kLowestTension, kHighestTension);
    }
  }

  const Ragged<WordId>& given_;
  const Ragged<WordId>& predicted_;
  const size_t threads_;
  const WordId null_;
  const WordOccurrences occurrences_;
  const std::vector<WordId> tasks_;
  std::map<std::pair<size_t, size_t>, size_t> shapes_;  // Pairs by predicted and given length.
  size_t longest_ = 0;

  std::vector<std::vector<Entry>> rows_;  // By predicted word.
  std::vector<double> scales_;            // By given word.
  double tension_ = kFirstTension;
};

}  // namespace

std::vector<Position> fast_align(const IndexedText& given, const IndexedText& predicted,
                                 std::span<const uint32_t> pairs, size_t threads,
                                 const Progress& progress, size_t passes) {
  if (pairs.empty()) return std::vector(predicted.sentences.values().size(), kUnaligned);
  const auto pass_progress = [&](double pass) {
    return part_of(progress, pass / passes, (pass + 1) / passes);
  };
  Trainer trainer(given, predicted, pairs, threads);
  for (size_t pass = 0; pass + 1 < passes; ++pass) trainer.train(pass_progress(pass));
  return trainer.best_links(pass_progress(passes - 1));
}

}  // namespace hybrid_mt
