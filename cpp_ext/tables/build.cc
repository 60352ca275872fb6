#include "tables/build.h"

#include "tables/scoring.h"

namespace hybrid_mt {
namespace {

size_t total(const PairCounts& counts, size_t PairCounts::Block::* field) {
  size_t sum = 0;
  for (const PairCounts::Block& block : counts.blocks) sum += block.*field;
  return sum;
}

// A table of these pairs alone, but for its `target` and `links` ids, which are the whole table's.
TableContents stored_block(const std::vector<ScoredPair>& pairs) {
  TableContents block;
  std::span<const WordId> source;
  for (const ScoredPair& pair : pairs) {
    if (pair.source.data() != source.data() || pair.source.size() != source.size()) {
      source = pair.source;
      block.sources.push(source);
      block.pairs.push({});
    }
    std::array<float, kReorderingScoreCount> reordering;
    std::ranges::transform(pair.reordering, reordering.begin(), to_score);
    block.pairs.values.push_back(
        {pair.target, pair.links, block.counts.add(pair.counts), block.reordering.add(reordering)});
    ++block.pairs.starts.back();
    for (const double value : pair.probabilities) block.scores.push_back(to_score(value));
  }
  return block;
}

void append_block(TableContents& block, TableContents& table) {
  const std::vector<uint32_t> counts = table.counts.add_all(block.counts);
  const std::vector<uint32_t> reordering = table.reordering.add_all(block.reordering);
  for (StoredPair& pair : block.pairs.values) {
    pair.counts = counts[pair.counts];
    pair.reordering = reordering[pair.reordering];
  }
  table.sources.push_all(block.sources);
  table.pairs.push_all(block.pairs);
  table.scores.insert(table.scores.end(), block.scores.begin(), block.scores.end());
}

}  // namespace

size_t build_text_tables(const AlignedCorpus& corpus, const BuildOptions& options,
                         const TableSinks& table_sinks, const LexiconSinks& lexicon_sinks,
                         const Workers& workers) {
  const Lexicon lexicon(corpus, workers.part(0, 0.05));
  write_lexicon(corpus, lexicon, lexicon_sinks, workers.part(0.05, 0.1));
  const PairCounts counts = count_pairs(corpus, options.extraction, workers.part(0.1, 0.35));
  const PairScorer scorer(corpus, lexicon, counts, options.good_turing);
  make_in_order(
      counts.blocks.size(), workers.part(0.35, 1),
      [&](size_t block) {
        TableText text(corpus.source.vocabulary, corpus.target.vocabulary);
        for (const ScoredPair& pair : scorer.score(counts.blocks[block])) {
          text.add(
              pair.source, counts.targets[pair.target],
              {pair.probabilities, counts.links.rows()[pair.links], pair.counts, pair.reordering});
        }
        return text;
      },
      [&](const TableText& text) { text.write(table_sinks); });
  return total(counts, &PairCounts::Block::pair_count);
}

TableContents build_table(const AlignedCorpus& corpus, const BuildOptions& options,
                          const Workers& workers) {
  const Lexicon lexicon(corpus, workers.part(0, 0.1));
  PairCounts counts = count_pairs(corpus, options.extraction, workers.part(0.1, 0.6));
  const PairScorer scorer(corpus, lexicon, counts, options.good_turing);

  // Growing these by doubling would take up to three times their size.
  TableContents table;
  const size_t pair_count = total(counts, &PairCounts::Block::pair_count);
  const size_t source_count = total(counts, &PairCounts::Block::source_count);
  table.sources.values.reserve(total(counts, &PairCounts::Block::source_word_count));
  table.sources.starts.reserve(source_count + 1);
  table.pairs.values.reserve(pair_count);
  table.pairs.starts.reserve(source_count + 1);
  table.scores.reserve(pair_count * std::tuple_size_v<decltype(ScoredPair::probabilities)>);

  make_in_order(
      counts.blocks.size(), workers.part(0.6, 1),
      [&](size_t block) { return stored_block(scorer.score(counts.blocks[block])); },
      [&](TableContents& block) { append_block(block, table); });
  table.source_vocabulary = corpus.source.vocabulary;
  table.target_vocabulary = corpus.target.vocabulary;
  table.targets = std::move(counts.targets);
  table.links = std::move(counts.links);
  table.has_reordering = true;
  return table;
}

}  // namespace hybrid_mt
