// How often words are linked in each corpus, from which lexical weights are recomputed.
#pragma once

#include <array>

#include "common/corpus.h"
#include "common/words.h"
#include "tables/combine/entry.h"

namespace hybrid_mt {

class WordCounts {
 public:
  // The side whose words are predicted from the other's.
  enum Side : size_t { kSource, kTarget };

  // May change a word pair's counts, by table, before they are mixed.
  using Transform = void (*)(Side side, std::span<double> joint, std::span<double> given);

  // A phrase pair's words, as ids.
  struct Phrases {
    std::array<std::vector<WordId>, 2> words;
    std::vector<std::string_view> fields;
  };

  // Each adds the next table's counts.
  void add_text(LineReader& counts_e2f, LineReader& counts_f2e);
  void add_corpus(const AlignedCorpus& corpus);

  size_t table_count() const { return totals_[kSource].size(); }
  // The mean of the two sides' word counts, in which a word counts once for each of its links.
  double size_of(size_t table) const;

  void look_up(const Pair& pair, Phrases& phrases) const;

  // Fills `pairs` with the word pairs that explain one word: its links, or else the empty word.
  // Returns false if one has no count.
  bool explain(Side side, size_t position, const Phrases& phrases,
               std::span<const PhraseLink> links, std::vector<uint32_t>& pairs) const;

  // Of a word pair and of the word that it is conditioned on, by table.
  void counts_of(Side side, uint32_t pair, std::span<double> joint, std::span<double> given,
                 Transform transform) const;

  // By word pair.
  std::vector<double> probabilities(Side side, std::span<const double> weights,
                                    Transform transform) const;

 private:
  // The counts of one word pair form a list, since few tables have any one pair.
  struct Count {
    uint32_t next;
    uint32_t table;
    double value;
  };
  static Side other(Side side) { return side == kSource ? kTarget : kSource; }
  void start_table();
  void read(Side side, LineReader& lines);
  bool add(Side side, std::array<WordId, 2> words, double joint, double given);
  double total(Side side, size_t table, uint32_t pair) const;

  std::array<Vocabulary, 2> vocabularies_;
  RowPool<WordId> pairs_;
  // These are by predicted side.
  std::array<std::vector<uint32_t>, 2> first_count_;
  std::array<std::vector<Count>, 2> counts_;
  std::array<std::vector<std::vector<double>>, 2> totals_;  // By table, then given word.
};

}  // namespace hybrid_mt
