#include "tables/pair_counts.h"

#include "tables/phrase_sorter.h"
#include "tables/runs.h"

namespace hybrid_mt {
namespace {

constexpr size_t kOccurrencesPerBlock = 1 << 13;

// Gives the target phrases ids in sorted order, and counts each.
void number_targets(const IndexedText& text, PairCounts& counts, const Workers& workers) {
  const PhraseSorter sorter(text, &Occurrence::target, &Occurrence::target_length);
  Batches<Occurrence>& buckets = counts.occurrences;
  buckets = sorter.into_buckets(std::move(buckets), workers.part(0, 0.2));

  std::vector<Rows<WordId>> phrases(buckets.size());
  workers.part(0.2, 0.9).run(buckets.size(), [&](size_t bucket) {
    Rows<WordId> rows;
    sorter.sort(buckets[bucket], [&](std::span<Occurrence> same) {
      rows.push(sorter.phrase(same[0]));
      for (Occurrence& occurrence : same) occurrence.target = rows.size() - 1;
    });
    phrases[bucket] = std::move(rows);
  });

  std::vector<uint32_t> first_id{0};
  std::vector<uint32_t> first_word{0};
  for (const Rows<WordId>& rows : phrases) {
    first_id.push_back(table_index(first_id.back() + rows.size()));
    first_word.push_back(table_index(first_word.back() + rows.values.size()));
  }
  counts.targets.values.resize(first_word.back());
  counts.targets.starts.resize(first_id.back() + 1);
  counts.target_counts.resize(first_id.back());
  workers.part(0.9, 1).run(buckets.size(), [&](size_t bucket) {
    const Rows<WordId> rows = std::move(phrases[bucket]);
    std::ranges::copy(rows.values, counts.targets.values.begin() + first_word[bucket]);
    for (size_t row = 1; row <= rows.size(); ++row) {
      counts.targets.starts[first_id[bucket] + row] = first_word[bucket] + rows.starts[row];
    }
    for (Occurrence& occurrence : buckets[bucket]) {
      occurrence.target += first_id[bucket];
      ++counts.target_counts[occurrence.target];
    }
  });
}

// Sorts one bucket, and fills in its blocks and counts of counts alone.
PairCounts sort_bucket(const PhraseSorter& sorter, std::span<Occurrence> bucket) {
  PairCounts counts;
  sorter.sort(bucket, [&](std::span<Occurrence> same) {
    std::ranges::sort(same, {}, [](const Occurrence& occurrence) {
      return uint64_t{occurrence.target} << 32 | occurrence.links;
    });
    for (Occurrence& occurrence : same) occurrence.source = same[0].source;

    if (counts.blocks.empty() || counts.blocks.back().occurrences.size() >= kOccurrencesPerBlock) {
      counts.blocks.push_back({same.first(0)});
    }
    PairCounts::Block& block = counts.blocks.back();
    block.occurrences = {block.occurrences.data(), block.occurrences.size() + same.size()};
    ++block.source_count;
    block.source_word_count += same[0].source_length;
    for_each_run(same, &Occurrence::target, [&](std::span<Occurrence> pair) {
      ++block.pair_count;
      if (pair.size() < counts.pairs_with_count.size()) ++counts.pairs_with_count[pair.size()];
    });
  });
  return counts;
}

void sort_by_source(const IndexedText& text, PairCounts& counts, const Workers& workers) {
  const PhraseSorter sorter(text, &Occurrence::source, &Occurrence::source_length);
  Batches<Occurrence>& buckets = counts.occurrences;
  buckets = sorter.into_buckets(std::move(buckets), workers.part(0, 0.2));
  std::vector<PairCounts> parts(buckets.size());
  workers.part(0.2, 1).run(
      buckets.size(), [&](size_t bucket) { parts[bucket] = sort_bucket(sorter, buckets[bucket]); });
  for (const PairCounts& part : parts) {
    counts.blocks.insert(counts.blocks.end(), part.blocks.begin(), part.blocks.end());
    for (size_t count = 1; count < counts.pairs_with_count.size(); ++count) {
      counts.pairs_with_count[count] += part.pairs_with_count[count];
    }
  }
}

}  // namespace

PairCounts count_pairs(const AlignedCorpus& corpus, const ExtractionOptions& options,
                       const Workers& workers) {
  PairCounts counts;
  counts.occurrences = extract_pairs(corpus, options, counts.links, workers.part(0, 0.2));
  number_targets(corpus.target, counts, workers.part(0.2, 0.6));
  sort_by_source(corpus.source, counts, workers.part(0.6, 1));
  if (counts.blocks.empty()) {
    throw InputError(corpus.source.name + ": no phrase pair of at most " +
                     std::to_string(options.max_phrase_length) +
                     " words a side agrees with the word alignment, so the table would be empty");
  }
  return counts;
}

}  // namespace hybrid_mt
