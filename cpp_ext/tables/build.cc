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
    block.pairs.values.push_back({pair.target_id, pair.links, block.counts.add(pair.counts),
                                  block.reordering.add(reordering)});
    ++block.pairs.starts.back();
    for (const double value : pair.probabilities) block.scores.push_back(to_score(value));
  }
  return block;
}

struct SpooledTable {
  void append(TableContents& block) {
    const std::vector<uint32_t> count_ids = counts.add_all(block.counts);
    const std::vector<uint32_t> reordering_ids = reordering.add_all(block.reordering);
    for (StoredPair& pair : block.pairs.values) {
      pair.counts = count_ids[pair.counts];
      pair.reordering = reordering_ids[pair.reordering];
    }
    sources.push_all(block.sources);
    pairs.push_all(block.pairs);
    scores.append(block.scores);
  }

  const Vocabulary& source_vocabulary;
  const Vocabulary& target_vocabulary;
  PageStore& pages;
  SpooledRows<WordId> sources{pages};
  SpooledRows<WordId> targets{pages};
  SpooledRows<StoredPair> pairs{pages};
  Spool<float> scores{pages};
  RowPool<PhraseLink> links{};
  RowPool<double> counts{};
  RowPool<float> reordering{};
  bool has_reordering = true;
};

}  // namespace

size_t build_text_tables(const AlignedCorpus& corpus, const BuildOptions& options,
                         const TableSinks& table_sinks, const LexiconSinks& lexicon_sinks,
                         const Workers& workers) {
  PageStore pages(options.scratch);
  const Lexicon lexicon(corpus, pages, workers.part(0, 0.05));
  write_lexicon(corpus, lexicon, lexicon_sinks, workers.part(0.05, 0.1));
  const PairCounts counts =
      count_pairs(corpus, options.extraction, pages, nullptr, workers.part(0.1, 0.35));
  const PairScorer scorer(corpus, lexicon, counts, options.good_turing);
  make_in_order(
      counts.blocks.size(), workers.part(0.35, 1),
      [&](size_t block) {
        TableText text(corpus.source.vocabulary, corpus.target.vocabulary);
        for (const ScoredPair& pair : scorer.score(counts.blocks[block])) {
          text.add(
              pair.source, pair.target,
              {pair.probabilities, counts.links.rows()[pair.links], pair.counts, pair.reordering});
        }
        return text;
      },
      [&](const TableText& text) { text.write(table_sinks); });
  return total(counts, &PairCounts::Block::pair_count);
}

size_t build_stored_table(const AlignedCorpus& corpus, const BuildOptions& options,
                          const std::string& path, const Workers& workers) {
  PageStore pages(options.scratch);
  SpooledTable table{corpus.source.vocabulary, corpus.target.vocabulary, pages};
  const Lexicon lexicon(corpus, pages, workers.part(0, 0.1));
  PairCounts counts =
      count_pairs(corpus, options.extraction, pages, &table.targets, workers.part(0.1, 0.6));
  const PairScorer scorer(corpus, lexicon, counts, options.good_turing);

  SourceIndex index(total(counts, &PairCounts::Block::source_count));
  size_t taken = 0;
  make_in_order(
      counts.blocks.size(), workers.part(0.6, 1),
      [&](size_t block) { return stored_block(scorer.score(counts.blocks[block])); },
      [&](TableContents& block) {
        // The table takes over the pages of each bucket that has been scored.
        const size_t bucket = counts.blocks[taken++].bucket;
        if (taken == counts.blocks.size() || counts.blocks[taken].bucket != bucket) {
          counts.buckets[bucket].clear();
        }
        index.add(block.sources);
        table.append(block);
      });
  table.links = std::move(counts.links);
  write_table(table, index, path);
  return table.pairs.values.size();
}

}  // namespace hybrid_mt
