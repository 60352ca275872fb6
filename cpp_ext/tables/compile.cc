#include "tables/compile.h"

#include <tuple>

#include "tables/phrase_pool.h"
#include "tables/text_reader.h"

namespace hybrid_mt {
namespace {

void read_pairs(LineReader& lines, PhrasePool& sources, PhrasePool& targets, TableContents& table) {
  struct Read {
    uint32_t source;
    uint32_t index;
    StoredPair pair;
  };
  std::vector<Read> pairs;
  std::vector<float> scores;
  const uint32_t no_reordering = table.reordering.add({});
  TableReader reader(lines, TableReader::Kind::kPhrases);
  for (TableLine line; reader.next(line);) {
    pairs.push_back({sources.add(line.source),
                     table_index(pairs.size()),
                     {targets.add(line.target), table.links.add(line.links),
                      table.counts.add(line.counts), no_reordering}});
    for (const double probability : line.probabilities) scores.push_back(to_score(probability));
  }

  sources.sort_into(table.sources);
  targets.sort_into(table.targets);
  for (Read& read : pairs) {
    read.source = sources.place(read.source);
    read.pair.target = targets.place(read.pair.target);
  }
  const auto key = [](const Read& read) {
    return std::tuple(read.source, read.pair.target, read.index);
  };
  if (!std::ranges::is_sorted(pairs, {}, key)) std::ranges::sort(pairs, {}, key);

  const size_t score_count = scores.size() / pairs.size();
  table.scores.reserve(scores.size());
  table.pairs.values.reserve(pairs.size());
  table.pairs.starts.resize(table.sources.size() + 1);
  for (const Read& read : pairs) {
    table.pairs.values.push_back(read.pair);
    table.pairs.starts[read.source + 1] = table.pairs.values.size();
    const auto first = scores.begin() + read.index * score_count;
    table.scores.insert(table.scores.end(), first, first + score_count);
  }
}

void read_reordering(LineReader& lines, PhrasePool& sources, PhrasePool& targets,
                     TableContents& table) {
  table.has_reordering = true;
  TableReader reader(lines, TableReader::Kind::kReordering);
  for (TableLine line; reader.next(line);) {
    const uint32_t source = sources.find_place(line.source);
    if (source == kNoRow) continue;
    const auto pairs = std::span(table.pairs.values)
                           .subspan(table.pairs.starts[source], table.pairs[source].size());
    const uint32_t target = targets.find_place(line.target);
    float scores[kReorderingScoreCount];
    std::ranges::transform(line.probabilities, scores, to_score);
    for (StoredPair& pair : std::ranges::equal_range(pairs, target, {}, &StoredPair::target)) {
      pair.reordering = table.reordering.add(scores);
    }
  }
}

}  // namespace

TableContents compile_table(LineReader& phrases, LineReader* reordering) {
  TableContents table;
  PhrasePool sources(table.source_vocabulary);
  PhrasePool targets(table.target_vocabulary);
  read_pairs(phrases, sources, targets, table);
  if (reordering) read_reordering(*reordering, sources, targets, table);
  return table;
}

}  // namespace hybrid_mt
