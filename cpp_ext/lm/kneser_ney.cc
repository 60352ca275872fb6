#include "lm/kneser_ney.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "common/error.h"
#include "common/runs.h"
#include "common/words.h"
#include "lm/ngram_counts.h"

namespace hybrid_mt {
namespace {

using Discounts = std::array<double, 4>;  // For counts of 0, 1, 2, and 3 or more.

constexpr Discounts kFallbackDiscounts{0, 0.5, 1, 1.5};
constexpr size_t kLookAhead = 16;

// The number of distinct words seen before each n-gram. One that starts with <s> has none, and
// keeps its own count, as the longest n-grams do.
LargeVector<uint32_t> adjusted_counts(const NgramCounts& counted, size_t level) {
  const Spool<NgramCount>& ngrams = counted.levels[level].ngrams;
  LargeVector<uint32_t> counts(ngrams.size());
  if (level + 1 < counted.levels.size()) {
    counted.levels[level + 1].ngrams.for_each_stretch([&](std::span<const NgramCount> longer) {
      for (const NgramCount& each : longer) ++counts[each.suffix];
    });
  }
  auto count = counts.begin();
  ngrams.for_each_stretch([&](std::span<const NgramCount> stretch) {
    for (const NgramCount& each : stretch) {
      if (*count == 0) *count = each.count;
      ++count;
    }
  });
  return counts;
}

std::optional<Discounts> estimate_discounts(std::span<const uint32_t> counts) {
  std::array<size_t, 5> seen{};
  for (const uint32_t count : counts) {
    if (count < seen.size()) ++seen[count];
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

// What an n-gram takes from its suffix.
struct Suffix {
  WordId word;
  float probability;  // Not its logarithm.
};

struct Piece {
  std::vector<EstimatedNgram> ngrams;
  std::vector<float> backoffs;  // From the first n-gram's context to the last one's.
};

struct Smoother {
  Piece interpolate(std::span<const NgramCount> ngrams, size_t index) const {
    Piece piece{{}, std::vector<float>(ngrams.back().context - ngrams[0].context + 1)};
    piece.ngrams.reserve(ngrams.size());
    const auto discount = [&](size_t i) { return discounts[std::min<uint32_t>(counts[i], 3)]; };
    for_each_run(ngrams, &NgramCount::context, [&](std::span<const NgramCount> same) {
      double total = 0;
      double freed = 0;
      for (size_t i = index; i < index + same.size(); ++i) {
        total += counts[i];
        freed += discount(i);
      }
      piece.backoffs[same[0].context - ngrams[0].context] = std::log10(freed / total);
      for (const NgramCount& ngram : same) {
        const size_t coming = std::min(piece.ngrams.size() + kLookAhead, ngrams.size() - 1);
        __builtin_prefetch(&lower[ngrams[coming].suffix]);
        const Suffix suffix = lower[ngram.suffix];
        const WordId word = suffix.word == kNoWord ? index : suffix.word;
        const double share = counts[index] - discount(index) + freed * suffix.probability;
        const float probability = std::min(share / total, 1.0);
        if (!for_longer.empty()) for_longer[index] = {word, probability};
        const float logarithm = word == sentence_start ? 0 : std::log10(probability);
        piece.ngrams.push_back({ngram.context, ngram.suffix, word, logarithm});
        ++index;
      }
    });
    return piece;
  }

  std::span<const uint32_t> counts;
  Discounts discounts;
  WordId sentence_start;
  std::span<const Suffix> lower;
  std::span<Suffix> for_longer;  // Empty at the last level.
};

// Adds the level, and the back-off weights of the one below.
void smooth(const LevelCounts& counted, const Smoother& smoother, KneserNeyEstimate& estimate,
            const Workers& workers) {
  Spool<EstimatedNgram> level(estimate.pages);
  Spool<float> backoffs(estimate.pages);
  const auto skip_to = [&](size_t context) {
    while (backoffs.size() < context) backoffs.push(0);
  };
  const std::vector<size_t>& bounds = counted.bounds;
  make_in_order(
      bounds.size() - 1, workers,
      [&](size_t i) {
        return smoother.interpolate(counted.ngrams.read(bounds[i], bounds[i + 1]), bounds[i]);
      },
      [&](const Piece& piece) {
        level.append(piece.ngrams);
        skip_to(piece.ngrams[0].context);
        backoffs.append(piece.backoffs);
      });
  if (!estimate.levels.empty()) {
    skip_to(estimate.levels.back().size());
    estimate.backoffs.push_back(std::move(backoffs));
  }
  estimate.levels.push_back(std::move(level));
}

}  // namespace

std::vector<size_t> KneserNeyEstimate::counts() const {
  std::vector<size_t> sizes;
  for (const auto& level : levels) sizes.push_back(level.size());
  return sizes;
}

std::vector<Ngram> KneserNeyEstimate::read(size_t level, size_t begin, size_t end) const {
  std::vector<float> weights(end - begin);
  if (level < backoffs.size()) backoffs[level].read(begin, weights);
  std::vector<Ngram> ngrams;
  ngrams.reserve(end - begin);
  for (const EstimatedNgram& ngram : levels[level].read(begin, end)) {
    ngrams.push_back({ngram.context, ngram.word, ngram.probability, weights[ngrams.size()]});
  }
  return ngrams;
}

NgramList KneserNeyEstimate::list() const {
  NgramList list{vocabulary, {}};
  for (size_t level = 0; level < levels.size(); ++level) {
    list.levels.push_back(read(level, 0, levels[level].size()));
  }
  return list;
}

std::unique_ptr<KneserNeyEstimate> estimate_kneser_ney(const IndexedText& text, size_t order,
                                                       const Scratch& scratch, size_t threads,
                                                       const Progress& progress) {
  if (order < 1 || order > kMaxOrder) throw std::invalid_argument("the order is out of range");
  if (text.sentences.values().empty()) throw InputError(text.name + ": no words to learn from");
  auto estimate = std::make_unique<KneserNeyEstimate>(scratch);
  const Workers workers{threads, progress};
  NgramCounts counted = count_ngrams(text, order, estimate->pages, workers.part(0, 0.7));
  estimate->vocabulary = std::move(counted.vocabulary);

  // <s> is never predicted, so it has no count and no part in the uniform distribution.
  const WordId start = estimate->vocabulary.find(kSentenceStart);
  LargeVector<Suffix> lower{{kNoWord, 1.0F / (estimate->vocabulary.size() - 1)}};
  for (size_t level = 0; level < order; ++level) {
    LargeVector<uint32_t> counts = adjusted_counts(counted, level);
    if (level == 0) counts[start] = 0;
    const std::optional<Discounts> discounts = estimate_discounts(counts);
    if (!discounts && !counts.empty()) estimate->fallback_orders.push_back(level + 1);
    LargeVector<Suffix> for_longer(level + 1 < order ? counts.size() : 0);
    smooth(counted.levels[level],
           {counts, discounts.value_or(kFallbackDiscounts), start, lower, for_longer}, *estimate,
           workers.part(0.7, 1).part(1.0 * level / order, (level + 1.0) / order));
    counted.levels[level].ngrams.clear();
    lower = std::move(for_longer);
  }
  return estimate;
}

}  // namespace hybrid_mt
