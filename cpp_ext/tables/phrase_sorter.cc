#include "tables/phrase_sorter.h"

#include <bit>

#include "common/runs.h"

namespace hybrid_mt {
namespace {

// Most buckets fit a cache, and they are few enough to fill side by side.
constexpr size_t kWordsPerBucket = 1 << 14;
constexpr size_t kMostBuckets = 2048;
constexpr size_t kSamplesPerBucket = 16;
constexpr size_t kLookAhead = 16;

}  // namespace

PhraseSorter::PhraseSorter(const IndexedText& text, uint32_t Occurrence::* start,
                           uint8_t Occurrence::* length)
    : words_(text.sentences.values()),
      start_(start),
      length_(length),
      order_(text.vocabulary),
      rank_bits_(std::bit_width(order_.size())) {
  choose_splitters();
  const auto bucket_at = [&](uint64_t opening) -> uint16_t {
    return std::ranges::upper_bound(splitters_, opening) - splitters_.begin();
  };
  for (WordId word = 0; word < text.vocabulary.size(); ++word) {
    const uint64_t least = uint64_t{order_.rank(word)} << 32;
    by_first_word_.push_back({bucket_at(least), bucket_at(least | UINT32_MAX)});
  }
}

void PhraseSorter::choose_splitters() {
  const size_t count = std::min(words_.size() / kWordsPerBucket, kMostBuckets) * kSamplesPerBucket;
  std::vector<uint64_t> samples(count);
  for (size_t i = 0; i < count; ++i) {
    samples[i] = opening_of(words_.subspan(i * (words_.size() / count)));
  }
  std::ranges::sort(samples);
  for (size_t i = kSamplesPerBucket; i < count; i += kSamplesPerBucket) {
    splitters_.push_back(samples[i]);
  }
}

size_t PhraseSorter::bucket_of(const Occurrence& occurrence) const {
  const auto words = phrase(occurrence);
  const auto [first, last] = by_first_word_[words[0]];
  if (first == last) return first;
  const auto begin = splitters_.begin();
  return std::upper_bound(begin + first, begin + last, opening_of(words)) - begin;
}

// A key packs the ranks of the next few words, so that comparisons do not touch the corpus.
void PhraseSorter::sort_from(size_t depth, std::span<Item> items, std::span<const uint8_t> lengths,
                             const Visit& visit) const {
  const size_t next_depth = depth + 64 / rank_bits_;
  for (size_t i = 0; i < items.size(); ++i) {
    __builtin_prefetch(&words_[items[std::min(i + kLookAhead, items.size() - 1)].start]);
    const auto words = words_.subspan(items[i].start, lengths[items[i].index]);
    uint64_t key = 0;
    for (size_t position = depth; position < next_depth; ++position) {
      key = key << rank_bits_ | order_.rank_at(words, position);
    }
    items[i].key = key;
  }
  std::ranges::sort(items, {}, &Item::key);
  size_t fetched = 0;
  for_each_run(items, &Item::key, [&](std::span<Item> same) {
    const size_t ahead = std::min(same.data() - items.data() + kLookAhead, items.size());
    for (; fetched < ahead; ++fetched) __builtin_prefetch(&words_[items[fetched].start]);
    if (same.size() > 1 && lengths[same[0].index] >= next_depth) {
      sort_from(next_depth, same, lengths, visit);
    } else {
      visit(same);
    }
  });
}

}  // namespace hybrid_mt
