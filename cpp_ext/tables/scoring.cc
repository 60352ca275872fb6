#include "tables/scoring.h"

#include "common/runs.h"

namespace hybrid_mt {
namespace {

constexpr ptrdiff_t kLookAhead = 8;

// Moses lists the set of linked positions for each word of one side, and compares those lists.
// At the first difference, then, the greater has a link on an earlier word, or to a later place.
bool wins_tie(std::span<const PhraseLink> links, std::span<const PhraseLink> others,
              uint8_t PhraseLink::* word, uint8_t PhraseLink::* place) {
  const auto by_word = [&](std::span<const PhraseLink> row) {
    std::vector<PhraseLink> sorted(row.begin(), row.end());
    std::ranges::sort(sorted, {},
                      [&](PhraseLink link) { return std::pair(link.*word, link.*place); });
    return sorted;
  };
  const auto key = [&](PhraseLink link) { return std::pair(-(link.*word), link.*place); };
  return std::ranges::lexicographical_compare(by_word(others), by_word(links), {}, key, key);
}

// The links that a pair has most often. Each direction breaks ties from its own side.
struct BestLinks {
  uint32_t direct;
  uint32_t inverse;
};

BestLinks best_links(std::span<const CountedOccurrence> pair, const Rows<PhraseLink>& rows) {
  BestLinks best{};
  size_t best_count = 0;
  for_each_run(pair, &Occurrence::links, [&](std::span<const CountedOccurrence> same) {
    const uint32_t id = same[0].links;
    if (same.size() > best_count) {
      best = {id, id};
      best_count = same.size();
    } else if (same.size() == best_count) {
      if (wins_tie(rows[id], rows[best.direct], &PhraseLink::target, &PhraseLink::source)) {
        best.direct = id;
      }
      if (wins_tie(rows[id], rows[best.inverse], &PhraseLink::source, &PhraseLink::target)) {
        best.inverse = id;
      }
    }
  });
  return best;
}

std::array<double, kReorderingScoreCount> reordering_of(std::span<const CountedOccurrence> pair) {
  std::array<double, kReorderingScoreCount> scores;
  scores.fill(kOrientationSmoothing);
  for (const Occurrence& occurrence : pair) {
    ++scores[occurrence.previous];
    ++scores[size_t{kOrientationCount} + occurrence.next];
  }
  const double total = pair.size() + size_t{kOrientationCount} * kOrientationSmoothing;
  for (double& score : scores) score /= total;
  return scores;
}

}  // namespace

// As in Moses: smoothed, at most 1, and never falling as the count rises.
std::vector<double> good_turing_discounts(std::span<const size_t> pairs_with_count) {
  std::vector<double> discounts{0.01};
  for (size_t count = 1; count + 1 < pairs_with_count.size(); ++count) {
    const double ratio = (pairs_with_count[count + 1] + 0.1) / (pairs_with_count[count] + 0.1);
    discounts.push_back(std::clamp((count + 1.0) / count * ratio, discounts.back(), 1.0));
  }
  return discounts;
}

PairScorer::PairScorer(const AlignedCorpus& corpus, const Lexicon& lexicon,
                       const PairCounts& counts, bool good_turing)
    : source_words_(corpus.source.sentences.values()),
      target_words_(corpus.target.sentences.values()),
      lexicon_(lexicon),
      counts_(counts) {
  if (good_turing) discounts_ = good_turing_discounts(counts.pairs_with_count);
}

std::vector<ScoredPair> PairScorer::score(const PairCounts::Block& block) const {
  std::vector<ScoredPair> pairs;
  pairs.reserve(block.pair_count);
  const auto source_of = [](const Occurrence& occurrence) {
    return std::pair(occurrence.source, occurrence.source_length);
  };
  const std::vector<CountedOccurrence> occurrences = counts_.read(block);
  const CountedOccurrence* fetched = occurrences.data();
  const CountedOccurrence* const end = fetched + occurrences.size();
  for_each_run(
      std::span(occurrences), source_of, [&](std::span<const CountedOccurrence> same_source) {
        for_each_run(same_source, &CountedOccurrence::target_id,
                     [&](std::span<const CountedOccurrence> pair) {
                       for (; fetched != end && fetched - pair.data() < kLookAhead; ++fetched) {
                         __builtin_prefetch(&source_words_[fetched->source]);
                         __builtin_prefetch(&target_words_[fetched->target]);
                       }
                       pairs.push_back(score_pair(pair, same_source.size()));
                     });
      });
  return pairs;
}

ScoredPair PairScorer::score_pair(std::span<const CountedOccurrence> pair,
                                  size_t source_count) const {
  const CountedOccurrence& first = pair[0];
  const auto source = source_words_.subspan(first.source, first.source_length);
  const auto target = target_words_.subspan(first.target, first.target_length);

  const Rows<PhraseLink>& rows = counts_.links.rows();
  const BestLinks links = best_links(pair, rows);
  LexicalWeights weights = lexicon_.weights(source, target, rows[links.direct]);
  if (links.inverse != links.direct) {
    weights.source_given_target =
        lexicon_.weights(source, target, rows[links.inverse]).source_given_target;
  }

  const double count = pair.size();
  const double discounted = count * (pair.size() < discounts_.size() ? discounts_[pair.size()] : 1);
  const double target_count = first.target_count;
  return {source,
          target,
          first.target_id,
          links.direct,
          {discounted / target_count, weights.source_given_target, discounted / source_count,
           weights.target_given_source},
          {target_count, static_cast<double>(source_count), count},
          reordering_of(pair)};
}

}  // namespace hybrid_mt
