#include "tuning/mira.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>

namespace hybrid_mt {
namespace {

constexpr double kBackgroundDecay = 0.999;

void score_all(const Candidates& candidates, const std::vector<double>& weights,
               std::vector<double>& scores) {
  scores.resize(candidates.counts.size());
  const float* values = candidates.values.data();
  for (double& score : scores) {
    score = std::inner_product(weights.begin(), weights.end(), values, 0.0);
    values += weights.size();
  }
}

double pool_bleu(const CandidatePool& pool, const std::vector<double>& weights) {
  BleuCounts total;
  std::vector<double> scores;
  for (const Candidates& candidates : pool.sentences()) {
    score_all(candidates, weights, scores);
    total += candidates.counts[std::ranges::max_element(scores) - scores.begin()];
  }
  return total.bleu();
}

class Learner {
 public:
  Learner(std::vector<double> weights, const std::vector<bool>& tunable, double max_step)
      : tunable_(tunable),
        max_step_(max_step),
        weights_(std::move(weights)),
        sum_(weights_.size()) {
    background_.matches.fill(1);
    background_.totals.fill(1);
    background_.reference_length = 1;
  }

  // Moves towards the hope, which is good by both model and BLEU, and away from the fear, which
  // the model likes and BLEU does not.
  void learn_from(const Candidates& candidates) {
    score_all(candidates, weights_, scores_);
    gains_.resize(scores_.size());
    size_t hope = 0, fear = 0;
    for (size_t i = 0; i < scores_.size(); ++i) {
      gains_[i] = gain(candidates.counts[i]);
      if (scores_[i] + gains_[i] > scores_[hope] + gains_[hope]) hope = i;
      if (scores_[i] - gains_[i] > scores_[fear] - gains_[fear]) fear = i;
    }
    const double loss = (gains_[hope] - gains_[fear]) - (scores_[hope] - scores_[fear]);
    const size_t size = weights_.size();
    if (loss > 0) step(&candidates.values[hope * size], &candidates.values[fear * size], loss);
    background_.scale(kBackgroundDecay);
    background_ += candidates.counts[hope];
    for (size_t i = 0; i < size; ++i) sum_[i] += weights_[i];
    ++visits_;
  }

  std::vector<double> average() const {
    std::vector<double> average = weights_;
    for (size_t i = 0; i < average.size(); ++i) {
      if (tunable_[i]) average[i] = sum_[i] / visits_;
    }
    return average;
  }

 private:
  // A sentence's BLEU as part of a document of recent hopes, scaled by that document's length.
  double gain(const BleuCounts& counts) const {
    BleuCounts document = background_;
    document += counts;
    return document.bleu() * document.reference_length;
  }

  void step(const float* hope, const float* fear, double loss) {
    const auto direction = [&](size_t i) { return tunable_[i] ? double{hope[i]} - fear[i] : 0; };
    double norm = 0;
    for (size_t i = 0; i < weights_.size(); ++i) norm += direction(i) * direction(i);
    if (norm == 0) return;
    const double rate = std::min(max_step_, loss / norm);
    for (size_t i = 0; i < weights_.size(); ++i) weights_[i] += rate * direction(i);
  }

  const std::vector<bool>& tunable_;
  const double max_step_;
  std::vector<double> weights_;
  std::vector<double> sum_;
  size_t visits_ = 0;
  BleuCounts background_;
  std::vector<double> scores_;
  std::vector<double> gains_;
};

}  // namespace

std::vector<double> batch_mira(const CandidatePool& pool, std::vector<double> weights,
                               const std::vector<bool>& tunable, const MiraSettings& settings,
                               const Progress& progress) {
  const auto fits = [&](const Candidates& candidates) {
    return !candidates.counts.empty() &&
           candidates.values.size() == candidates.counts.size() * weights.size();
  };
  if (pool.sentences().empty() || tunable.size() != weights.size() ||
      !std::ranges::all_of(pool.sentences(), fits)) {
    throw std::invalid_argument("every sentence needs candidates with one value per weight");
  }
  std::vector<size_t> order(pool.sentences().size());
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random(settings.seed);
  Learner learner(weights, tunable, settings.max_step);
  double best_bleu = std::numeric_limits<double>::lowest();
  for (size_t epoch = 1; epoch <= settings.epochs; ++epoch) {
    // Not std::shuffle, whose order differs between standard libraries.
    for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random() % i]);
    for (const size_t sentence : order) learner.learn_from(pool.sentences()[sentence]);
    const std::vector<double> average = learner.average();
    if (const double bleu = pool_bleu(pool, average); bleu > best_bleu) {
      best_bleu = bleu;
      weights = average;
    }
    if (progress) progress(static_cast<double>(epoch) / settings.epochs);
  }
  return weights;
}

}  // namespace hybrid_mt
