#include "tables/phrase_sorter.h"

#include <bit>

#include "tables/runs.h"

namespace hybrid_mt {
namespace {

// Enough to share out evenly and for most to fit a cache; few enough to fill side by side.
constexpr size_t kBucketCount = 512;

}  // namespace

PhraseSorter::PhraseSorter(const IndexedText& text, uint32_t Occurrence::* start,
                           uint8_t Occurrence::* length)
    : words_(text.sentences.values()),
      start_(start),
      length_(length),
      order_(text.vocabulary),
      rank_bits_(std::bit_width(order_.size())) {}

Batches<Occurrence> PhraseSorter::into_buckets(Batches<Occurrence> batches,
                                               const Workers& workers) const {
  std::vector<size_t> tokens_before(order_.size());
  for (const WordId word : words_) ++tokens_before[order_.rank(word)];
  size_t tokens = 0;
  for (size_t& count : tokens_before) tokens += std::exchange(count, tokens);
  std::vector<uint16_t> bucket_of_word(order_.size());
  for (WordId word = 0; word < order_.size(); ++word) {
    bucket_of_word[word] = tokens_before[order_.rank(word)] * kBucketCount / (tokens + 1);
  }
  const auto bucket_of = [&](const Occurrence& occurrence) {
    return bucket_of_word[words_[occurrence.*start_]];
  };
  return regroup(std::move(batches), kBucketCount, bucket_of, workers);
}

void PhraseSorter::sort(std::span<Occurrence> bucket, const Visit& visit) const {
  std::vector<Keyed> keyed;
  keyed.reserve(bucket.size());
  for (const Occurrence& occurrence : bucket) keyed.push_back({0, occurrence});
  sort_from(0, keyed, bucket.data(), visit);
}

// A key packs the ranks of the next few words, so that comparisons do not touch the corpus.
void PhraseSorter::sort_from(size_t depth, std::span<Keyed> keyed, Occurrence* out,
                             const Visit& visit) const {
  const size_t next_depth = depth + 64 / rank_bits_;
  for (Keyed& item : keyed) {
    const auto words = phrase(item.occurrence);
    item.key = 0;
    for (size_t position = depth; position < next_depth; ++position) {
      item.key = item.key << rank_bits_ | order_.rank_at(words, position);
    }
  }
  std::ranges::sort(keyed, {}, &Keyed::key);
  for_each_run(keyed, &Keyed::key, [&](std::span<Keyed> same) {
    if (same.size() > 1 && same[0].occurrence.*length_ >= next_depth) {
      sort_from(next_depth, same, out, visit);
    } else {
      std::ranges::transform(same, out, &Keyed::occurrence);
      visit({out, same.size()});
    }
    out += same.size();
  });
}

}  // namespace hybrid_mt
