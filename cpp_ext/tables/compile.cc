#include "tables/compile.h"

#include <numeric>

#include "tables/text_reader.h"
#include "tables/word_order.h"

namespace hybrid_mt {
namespace {

// One side's phrases, in order of arrival.
class Phrases {
 public:
  explicit Phrases(Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  uint32_t add(std::span<const std::string_view> words) {
    ids_.clear();
    for (const auto word : words) ids_.push_back(vocabulary_.add(word));
    return pool_.add(ids_);
  }

  // Writes the phrases out in sorted order, and notes the place of each.
  void sort_into(Rows<WordId>& sorted) {
    const Rows<WordId>& rows = pool_.rows();
    const WordOrder order(vocabulary_);
    std::vector<uint32_t> phrases(rows.size());
    std::iota(phrases.begin(), phrases.end(), 0);
    std::ranges::stable_sort(phrases, [&](uint32_t left, uint32_t right) {
      return order.less(rows[left], rows[right]);
    });
    places_.resize(rows.size());
    sorted.values.reserve(rows.values.size());
    for (const uint32_t phrase : phrases) {
      places_[phrase] = sorted.size();
      sorted.push(rows[phrase]);
    }
  }

  uint32_t place(uint32_t phrase) const { return places_[phrase]; }

  uint32_t find_place(std::span<const std::string_view> words) {
    ids_.clear();
    for (const auto word : words) ids_.push_back(vocabulary_.find(word));
    const uint32_t phrase = pool_.find(ids_);
    return phrase == kNoRow ? kNoRow : place(phrase);
  }

 private:
  Vocabulary& vocabulary_;
  RowPool<WordId> pool_;
  std::vector<uint32_t> places_;
  std::vector<WordId> ids_;
};

void read_pairs(LineReader& lines, Phrases& sources, Phrases& targets, TableContents& table) {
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

void read_reordering(LineReader& lines, Phrases& sources, Phrases& targets, TableContents& table) {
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
  Phrases sources(table.source_vocabulary);
  Phrases targets(table.target_vocabulary);
  read_pairs(phrases, sources, targets, table);
  if (reordering) read_reordering(*reordering, sources, targets, table);
  return table;
}

}  // namespace hybrid_mt
