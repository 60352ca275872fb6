#include "tables/combine/combine.h"

#include "tables/phrase_pool.h"

namespace hybrid_mt {
namespace {

constexpr size_t kPairsPerBlock = 2048;

template <class Take>
void combine(TableSet& tables, CombinationMethod& method, const Progress& progress,
             const Take& take) {
  CombinedPair combined;
  const auto visit = [&](std::span<const Pair> pairs) {
    method.start_source(pairs);
    for (const Pair& pair : pairs) {
      if (method.combine(pair, combined)) take(pair, combined);
    }
  };
  tables.for_each_source(visit, progress);
}

}  // namespace

size_t combine_to_text(TableSet& tables, CombinationMethod& method, const TableSinks& sinks,
                       const Progress& progress) {
  TableText text;
  size_t count = 0;
  combine(tables, method, progress, [&](const Pair& pair, const CombinedPair& combined) {
    text.add(pair.source, pair.target,
             {combined.probabilities, combined.links, combined.counts, combined.reordering});
    if (++count % kPairsPerBlock != 0) return;
    text.write(sinks);
    text.clear();
  });
  text.write(sinks);
  return count;
}

TableContents combine_to_table(TableSet& tables, CombinationMethod& method,
                               const Progress& progress) {
  TableContents table;
  PhrasePool targets(table.target_vocabulary);
  std::string source;
  std::vector<std::string_view> words;
  std::vector<WordId> ids;
  std::vector<float> reordering;
  combine(tables, method, progress, [&](const Pair& pair, const CombinedPair& combined) {
    if (table.scores.empty()) {  // Growing by doubling would take up to three times the size.
      table.scores.reserve(tables.entry_count() * combined.probabilities.size());
      table.pairs.values.reserve(tables.entry_count());
    }
    if (pair.source != source) {
      source = pair.source;
      split_fields(source, words);
      ids.clear();
      for (const auto word : words) ids.push_back(table.source_vocabulary.add(word));
      table.sources.push(ids);
      table.pairs.push({});
    }
    split_fields(pair.target, words);
    reordering.resize(combined.reordering.size());
    std::ranges::transform(combined.reordering, reordering.begin(), to_score);
    table.has_reordering |= !reordering.empty();
    table.pairs.values.push_back({targets.add(words), table.links.add(combined.links),
                                  table.counts.add(combined.counts),
                                  table.reordering.add(reordering)});
    table.pairs.starts.back() = table_index(table.pairs.values.size());
    for (const double value : combined.probabilities) table.scores.push_back(to_score(value));
  });
  targets.sort_into(table.targets);
  for (StoredPair& pair : table.pairs.values) pair.target = targets.place(pair.target);
  return table;
}

}  // namespace hybrid_mt
