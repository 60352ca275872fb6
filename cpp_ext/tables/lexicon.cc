#include "tables/lexicon.h"

#include <array>
#include <charconv>

#include "common/runs.h"
#include "common/spool.h"

namespace hybrid_mt {
namespace {

constexpr size_t kBucketCount = 256;

// The source word in the upper half, the target word in the lower.
using PairKey = uint64_t;

PairKey key_of(WordId source, WordId target) { return PairKey{source} << 32 | target; }

std::vector<PairKey> linked_words(const AlignedCorpus& corpus, size_t batch) {
  std::vector<PairKey> keys;
  std::vector<bool> source_linked;
  std::vector<bool> target_linked;
  const size_t end = std::min(corpus.size(), (batch + 1) * kSentencesPerBatch);
  for (size_t pair = batch * kSentencesPerBatch; pair < end; ++pair) {
    const auto source = corpus.source.sentences[pair];
    const auto target = corpus.target.sentences[pair];
    if (source.empty() || target.empty()) continue;
    source_linked.assign(source.size(), false);
    target_linked.assign(target.size(), false);
    for (const Link link : corpus.links[pair]) {
      keys.push_back(key_of(source[link.source], target[link.target]));
      source_linked[link.source] = true;
      target_linked[link.target] = true;
    }
    for (size_t i = 0; i < source.size(); ++i) {
      if (!source_linked[i]) keys.push_back(key_of(source[i], corpus.target.vocabulary.size()));
    }
    for (size_t i = 0; i < target.size(); ++i) {
      if (!target_linked[i]) keys.push_back(key_of(corpus.source.vocabulary.size(), target[i]));
    }
  }
  return keys;
}

// Rounds by printing, as Moses does, but never to zero: that would rule out a pair that was seen.
uint32_t to_units(uint32_t count, uint64_t total) {
  std::array<char, 9> text;  // "0.1234567"
  std::to_chars(text.data(), text.data() + text.size(), static_cast<double>(count) / total,
                std::chars_format::fixed, 7);
  uint32_t units = 0;
  for (const char digit : text) {
    if (digit != '.') units = 10 * units + (digit - '0');
  }
  return std::max<uint32_t>(units, 1);
}

// The product, over one phrase's words, of the mean probability over each word's links.
class WeightProduct {
 public:
  explicit WeightProduct(std::span<const WordId> phrase) : phrase_(phrase) {
    std::fill_n(sums_.begin(), phrase.size(), Sum{0, 0});
  }

  void add(size_t position, uint32_t units) {
    sums_[position].units += units;
    ++sums_[position].links;
  }

  double value(const std::vector<uint32_t>& given_empty) const {
    double product = 1;
    for (size_t i = 0; i < phrase_.size(); ++i) {
      const Sum sum = sums_[i].links > 0 ? sums_[i] : Sum{given_empty[phrase_[i]], 1};
      product *= sum.units / (Lexicon::kUnitsInOne * sum.links);
    }
    return product;
  }

 private:
  struct Sum {
    uint32_t units;
    uint32_t links;
  };
  static_assert(kMaxPhraseLength * Lexicon::kUnitsInOne <= UINT32_MAX);

  std::span<const WordId> phrase_;
  std::array<Sum, kMaxPhraseLength> sums_;
};

// A binary search with no branch to mispredict. The target must be there.
const WordPair& find_pair(std::span<const WordPair> pairs, WordId target) {
  const WordPair* first = pairs.data();
  for (size_t size = pairs.size(); size > 1; size -= size / 2) {
    first += first[size / 2].target <= target ? size / 2 : 0;
  }
  return *first;
}

}  // namespace

Lexicon::Lexicon(const AlignedCorpus& corpus, PageStore& pages, const Workers& workers)
    : empty_source_(corpus.source.vocabulary.size()),
      empty_target_(corpus.target.vocabulary.size()),
      pairs_(kBucketCount),
      by_source_(empty_source_ + 1),
      source_totals_(empty_source_ + 1),
      target_totals_(empty_target_ + 1),
      source_given_empty_(empty_source_),
      target_given_empty_(empty_target_) {
  count_pairs(corpus, pages, workers.part(0, 0.8));
  for (const auto& bucket : pairs_) {
    for (const WordPair& pair : bucket) {
      source_totals_[pair.source] += pair.count;
      target_totals_[pair.target] += pair.count;
    }
  }
  workers.part(0.8, 1).run(kBucketCount, [&](size_t bucket) { estimate(pairs_[bucket]); });
}

void Lexicon::count_pairs(const AlignedCorpus& corpus, PageStore& pages, const Workers& workers) {
  auto keys = spools<PairKey>(pages, kBucketCount);
  make_in_order(
      batch_count(corpus.size(), kSentencesPerBatch), workers.part(0, 0.4),
      [&](size_t batch) { return linked_words(corpus, batch); },
      [&](const std::vector<PairKey>& batch) {
        for (const PairKey key : batch) keys[(key >> 32) % kBucketCount].push(key);
      });
  workers.part(0.4, 1).run(kBucketCount, [&](size_t bucket) {
    LargeVector<PairKey> sorted = keys[bucket].take();
    std::ranges::sort(sorted);
    std::vector<WordPair> pairs;
    for_each_run(std::span(sorted), std::identity(), [&](std::span<PairKey> same) {
      pairs.push_back({static_cast<WordId>(same[0] >> 32), static_cast<WordId>(same[0]),
                       table_index(same.size()), 0, 0});
    });
    pairs_[bucket].assign(pairs.begin(), pairs.end());
  });
}

void Lexicon::estimate(std::span<WordPair> pairs) {
  for (WordPair& pair : pairs) {
    pair.source_given_target = to_units(pair.count, target_totals_[pair.target]);
    pair.target_given_source = to_units(pair.count, source_totals_[pair.source]);
    if (pair.target == empty_target_) source_given_empty_[pair.source] = pair.source_given_target;
    if (pair.source == empty_source_) target_given_empty_[pair.target] = pair.target_given_source;
  }
  for_each_run(pairs, &WordPair::source,
               [&](std::span<WordPair> same) { by_source_[same[0].source] = same; });
}

LexicalWeights Lexicon::weights(std::span<const WordId> source, std::span<const WordId> target,
                                std::span<const PhraseLink> links) const {
  WeightProduct of_source(source);
  WeightProduct of_target(target);
  for (const PhraseLink link : links) {
    const WordPair& pair = find_pair(by_source_[source[link.source]], target[link.target]);
    of_source.add(link.source, pair.source_given_target);
    of_target.add(link.target, pair.target_given_source);
  }
  return {of_source.value(source_given_empty_), of_target.value(target_given_empty_)};
}

}  // namespace hybrid_mt
