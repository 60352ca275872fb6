#include "nnjm/block_scorer.h"

#include <algorithm>
#include <cmath>

namespace hybrid_mt {

BlockScorer::BlockScorer(const JointModel& model)
    : model_(model),
      order_(model.shape().context_size() + 1),
      window_(model.shape().window_size()) {}

void BlockScorer::score(const WordId* ngrams, size_t count, float* scores, float* log_partitions) {
  const auto score_by = [&](const auto& scorer, size_t i) {
    const WordId* ngram = ngrams + i * order_;
    return scorer.score(source_row(i), ngram + window_, ngram[order_ - 1]);
  };
  model_.window_rows(ngrams, count, order_, source_rows_);
  for (size_t i = 0; i < count; ++i) scores[i] = score_by(model_, i);
  if (log_partitions == nullptr) return;

  float normalised[kSize], log_sums[kSize];
  std::fill_n(normalised, count, -INFINITY);
  for (const ComponentScorer& component : model_.components()) {
    word_scores_.assign(model_.stored().target.size() * kSize, 0);
    for (const auto& network : component.networks) add_every_word(*network, ngrams, count);
    log_sum_columns(count, log_sums);
    for (size_t i = 0; i < count; ++i) {
      normalised[i] = log_add(normalised[i], score_by(component, i) - log_sums[i]);
    }
  }
  for (size_t i = 0; i < count; ++i) log_partitions[i] = scores[i] - normalised[i];
}

void BlockScorer::add_every_word(const NetworkScorer& network, const WordId* ngrams, size_t count) {
  const StoredNetwork& stored = network.stored();
  const size_t depth = stored.shape.last_hidden_size();
  hidden_.resize(padded(depth));
  panel_.resize(depth * kSize);
  for (size_t i = 0; i < count; ++i) {
    network.last_hidden_layer(source_row(i), ngrams + i * order_ + window_, hidden_.data());
    for (size_t k = 0; k < depth; ++k) panel_[k * kSize + i] = hidden_[k];
  }
  products_.resize(word_scores_.size());
  model_.kernel().multiply({.input = stored.output_weights.data(),
                            .input_stride = padded(depth),
                            .count = stored.target_size(),
                            .depth = depth,
                            .panels = panel_.data(),
                            .width = kSize,
                            .bias = nullptr,
                            .output = products_.data(),
                            .output_stride = kSize});
  for (size_t word = 0; word < stored.target_size(); ++word) {
    const float bias = stored.output_biases[word];
    for (size_t at = word * kSize; at < (word + 1) * kSize; ++at) {
      word_scores_[at] += products_[at] + bias;
    }
  }
}

void BlockScorer::log_sum_columns(size_t count, float* log_sums) const {
  const auto for_each_score = [&](auto visit) {
    for (size_t row = 0; row < word_scores_.size(); row += kSize) {
      for (size_t i = 0; i < count; ++i) visit(i, word_scores_[row + i]);
    }
  };
  std::vector<float> largest(count, -INFINITY);
  for_each_score([&](size_t i, float score) { largest[i] = std::max(largest[i], score); });
  std::vector<double> sums(count);
  for_each_score([&](size_t i, float score) { sums[i] += std::exp(score - largest[i]); });
  for (size_t i = 0; i < count; ++i) log_sums[i] = largest[i] + std::log(sums[i]);
}

}  // namespace hybrid_mt
