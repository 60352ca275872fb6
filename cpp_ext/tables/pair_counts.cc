#include "tables/pair_counts.h"

#include <optional>

#include "common/runs.h"
#include "tables/phrase_sorter.h"

namespace hybrid_mt {
namespace {

constexpr size_t kOccurrencesPerBlock = 1 << 13;

using Items = std::span<const PhraseSorter::Item>;

// One bucket's target phrases, numbered from 0.
struct NumberedTargets {
  LargeVector<CountedOccurrence> occurrences;
  uint32_t count = 0;
  Rows<WordId> phrases;
};

NumberedTargets number_targets(const PhraseSorter& sorter, std::span<const Occurrence> bucket,
                               bool with_phrases) {
  NumberedTargets numbered;
  numbered.occurrences.reserve(bucket.size());
  sorter.sort(bucket, [&](Items same) {
    if (with_phrases) numbered.phrases.push(sorter.phrase(bucket[same[0].index]));
    for (const auto& item : same) {
      numbered.occurrences.push_back(
          {bucket[item.index], numbered.count, table_index(same.size())});
    }
    ++numbered.count;
  });
  return numbered;
}

// Sorts one bucket, and fills in its blocks and counts of counts alone.
PairCounts sort_by_source(const PhraseSorter& sorter, size_t number,
                          Spool<CountedOccurrence>& spool) {
  const LargeVector<CountedOccurrence> bucket = spool.take();
  PairCounts counts;
  auto& blocks = counts.blocks;
  std::vector<CountedOccurrence> same;
  sorter.sort(std::span(bucket), [&](Items items) {
    same.resize(items.size());
    for (size_t i = 0; i < items.size(); ++i) {
      same[i] = bucket[items[i].index];
      same[i].source = items[0].start;
    }
    std::ranges::sort(same, {}, [](const CountedOccurrence& occurrence) {
      return uint64_t{occurrence.target_id} << 32 | occurrence.links;
    });

    if (blocks.empty() || blocks.back().end - blocks.back().begin >= kOccurrencesPerBlock) {
      blocks.push_back({number, spool.size(), spool.size()});
    }
    spool.append(same);
    blocks.back().end = spool.size();
    ++blocks.back().source_count;
    for_each_run(std::span(same), &CountedOccurrence::target_id, [&](auto pair) {
      ++blocks.back().pair_count;
      if (pair.size() < counts.pairs_with_count.size()) ++counts.pairs_with_count[pair.size()];
    });
  });
  return counts;
}

}  // namespace

PairCounts count_pairs(const AlignedCorpus& corpus, const ExtractionOptions& options,
                       PageStore& pages, SpooledRows<WordId>* targets, const Workers& workers) {
  std::optional<PhraseSorter> by_source;
  std::optional<PhraseSorter> by_target;
  workers.part(0, 0.02).run(2, [&](size_t side) {
    if (side == 0) {
      by_source.emplace(corpus.source, &Occurrence::source, &Occurrence::source_length);
    } else {
      by_target.emplace(corpus.target, &Occurrence::target, &Occurrence::target_length);
    }
  });

  PairCounts counts;
  auto target_buckets = spools<Occurrence>(pages, by_target->bucket_count());
  extract_pairs(corpus, options, counts.links, workers.part(0.02, 0.25),
                [&](std::span<const Occurrence> batch) {
                  for (Occurrence occurrence : batch) {
                    occurrence.source_bucket = by_source->bucket_of(occurrence);
                    target_buckets[by_target->bucket_of(occurrence)].push(occurrence);
                  }
                });

  counts.buckets = spools<CountedOccurrence>(pages, by_source->bucket_count());
  uint32_t first_id = 0;
  make_in_order(
      target_buckets.size(), workers.part(0.25, 0.6),
      [&](size_t bucket) {
        return number_targets(*by_target, target_buckets[bucket].take(), targets != nullptr);
      },
      [&](const NumberedTargets& numbered) {
        for (CountedOccurrence occurrence : numbered.occurrences) {
          occurrence.target_id += first_id;
          counts.buckets[occurrence.source_bucket].push(occurrence);
        }
        first_id = table_index(size_t{first_id} + numbered.count);
        if (targets) targets->push_all(numbered.phrases);
      });

  std::vector<PairCounts> parts(counts.buckets.size());
  workers.part(0.6, 1).run(parts.size(), [&](size_t bucket) {
    parts[bucket] = sort_by_source(*by_source, bucket, counts.buckets[bucket]);
  });
  for (const PairCounts& part : parts) {
    counts.blocks.insert(counts.blocks.end(), part.blocks.begin(), part.blocks.end());
    for (size_t count = 1; count < counts.pairs_with_count.size(); ++count) {
      counts.pairs_with_count[count] += part.pairs_with_count[count];
    }
  }
  if (counts.blocks.empty()) {
    throw InputError(corpus.source.name + ": no phrase pair of at most " +
                     std::to_string(options.max_phrase_length) +
                     " words a side agrees with the word alignment, so the table would be empty");
  }
  return counts;
}

}  // namespace hybrid_mt
