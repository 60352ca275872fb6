#include "lm/kneser_ney.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "common/error.h"
#include "common/words.h"
#include "lm/ngram_counts.h"

namespace hybrid_mt {
namespace {

using Discounts = std::array<double, 4>;  // For counts of 0, 1, 2, and 3 or more.

constexpr Discounts kFallbackDiscounts{0, 0.5, 1, 1.5};
constexpr size_t kChunk = 1 << 15;

// Replaces each count by the number of distinct words seen before the n-gram. One that starts with
// <s> has none, and keeps its own.
void adjust_counts(std::vector<NgramCount>& counts, const std::vector<NgramCount>& longer) {
  std::vector<uint32_t> predecessors(counts.size());
  for (const NgramCount& each : longer) ++predecessors[each.suffix];
  for (size_t i = 0; i < counts.size(); ++i) {
    if (predecessors[i] > 0) counts[i].count = predecessors[i];
  }
}

std::optional<Discounts> estimate_discounts(const std::vector<NgramCount>& counts) {
  std::array<size_t, 5> seen{};
  for (const NgramCount& each : counts) {
    if (each.count < seen.size()) ++seen[each.count];
  }
  if (seen[1] == 0 || seen[2] == 0 || seen[3] == 0) return std::nullopt;
  const double scale = seen[1] / (seen[1] + 2.0 * seen[2]);
  Discounts discounts{};
  for (size_t count = 1; count < discounts.size(); ++count) {
    discounts[count] = count - (count + 1) * scale * seen[count + 1] / seen[count];
    if (discounts[count] <= 0) return std::nullopt;
  }
  return discounts;
}

// Sets one level's probabilities and the back-off weights of the level below. Takes that level's
// plain probabilities, and returns this one's.
std::vector<float> interpolate(NgramCounts& counted, size_t level, const Discounts& discounts,
                               const std::vector<float>& lower, size_t threads,
                               const Progress& progress) {
  std::vector<Ngram>& ngrams = counted.list.levels[level];
  const std::vector<NgramCount>& counts = counted.levels[level];
  std::vector<float> probabilities(ngrams.size());
  const auto discount = [&](size_t i) { return discounts[std::min<uint32_t>(counts[i].count, 3)]; };
  const auto continues_context = [&](size_t i) {
    return i > 0 && i < ngrams.size() && ngrams[i].context == ngrams[i - 1].context;
  };
  // A task takes the contexts whose first n-gram lies in its chunk.
  const auto task = [&](size_t chunk) {
    const size_t chunk_end = std::min(ngrams.size(), (chunk + 1) * kChunk);
    size_t begin = chunk * kChunk;
    while (begin < chunk_end && continues_context(begin)) ++begin;
    for (size_t end = begin; begin < chunk_end; begin = end) {
      double total = 0;
      double freed = 0;
      do {
        total += counts[end].count;
        freed += discount(end);
      } while (continues_context(++end));
      if (level > 0) {
        counted.list.levels[level - 1][ngrams[begin].context].backoff = std::log10(freed / total);
      }
      for (size_t i = begin; i < end; ++i) {
        const double share = counts[i].count - discount(i) + freed * lower[counts[i].suffix];
        probabilities[i] = std::min(share / total, 1.0);
        ngrams[i].probability = std::log10(probabilities[i]);
      }
    }
  };
  parallel_for((ngrams.size() + kChunk - 1) / kChunk, threads, task, progress);
  return probabilities;
}

}  // namespace

KneserNeyEstimate estimate_kneser_ney(const IndexedText& text, size_t order, size_t threads,
                                      const Progress& progress) {
  if (order < 1 || order > kMaxOrder) throw std::invalid_argument("the order is out of range");
  if (text.sentences.values().empty()) throw InputError(text.name + ": no words to learn from");
  NgramCounts counted = count_ngrams(text, order, threads, part_of(progress, 0, 0.7));
  const Progress smoothing = part_of(progress, 0.7, 1);

  // <s> is never predicted, so it has no count and no part in the uniform distribution.
  const WordId start = counted.list.vocabulary.find(kSentenceStart);
  counted.levels[0][start].count = 0;
  std::vector<float> lower{1.0F / (counted.list.vocabulary.size() - 1)};

  std::vector<size_t> fallback_orders;
  for (size_t level = 0; level < order; ++level) {
    if (level + 1 < order) adjust_counts(counted.levels[level], counted.levels[level + 1]);
    const std::optional<Discounts> discounts = estimate_discounts(counted.levels[level]);
    if (!discounts && !counted.levels[level].empty()) fallback_orders.push_back(level + 1);
    lower = interpolate(counted, level, discounts.value_or(kFallbackDiscounts), lower, threads,
                        part_of(smoothing, 1.0 * level / order, (level + 1.0) / order));
  }
  counted.list.levels[0][start].probability = 0;
  return {std::move(counted.list), std::move(fallback_orders)};
}

}  // namespace hybrid_mt
