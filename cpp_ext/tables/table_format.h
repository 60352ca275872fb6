// What a stored phrase table holds. A section of rows is two arrays: NAME.values, and the uint32
// offsets NAME.starts. Version 1 has the same sections, and no checksum.
//   settings                    TableSettings
//   source_words, target_words  the vocabularies
//   slots                       uint32 source phrase ids, placed by first_slot(); all ones is free
//   sources, targets            rows of uint32 word ids: the distinct phrases
//   pairs                       a row of StoredPair for each source phrase
//   scores                      float32, for each pair in turn
//   links                       rows of PhraseLink, by target position
//   counts                      rows of float64: the count column, or empty
//   reordering                  rows of six float32, or empty
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "common/large_vector.h"
#include "common/vocabulary.h"
#include "tables/rows.h"

namespace hybrid_mt {

inline constexpr FileFormat kTableFormat{.kind = "phrase table", .version = 2, .checksum_since = 2};
inline constexpr size_t kMaxPhraseLength = 255;
inline constexpr size_t kReorderingScoreCount = 6;
inline constexpr float kLowestScore = -100;

// Positions count from the start of each phrase.
struct PhraseLink {
  uint8_t source;
  uint8_t target;
  auto operator<=>(const PhraseLink&) const = default;
};

// Row ids. Most pairs share their links, counts and reordering scores with many others.
struct StoredPair {
  uint32_t target;
  uint32_t links;
  uint32_t counts;
  uint32_t reordering;
};

struct TableSettings {
  uint32_t score_count;
  uint32_t has_reordering;
  uint32_t max_source_length;
};

// max(ln p, kLowestScore), and its inverse, which reads the floor as 0.
float to_score(double probability);
double to_probability(float score);
void to_probabilities(std::span<const float> scores, std::vector<double>& probabilities);

// Where the search for a source phrase starts among the slots. It goes on to the right.
inline size_t first_slot(std::span<const WordId> source, size_t slot_count) {
  return hash_row(source) % slot_count;
}

class SourceIndex {
 public:
  explicit SourceIndex(size_t phrase_count);
  void add(const Rows<WordId>& sources);  // The next ones, in order.

  std::span<const uint32_t> slots() const { return slots_; }
  uint32_t longest() const { return longest_; }

 private:
  LargeVector<uint32_t> slots_;
  uint32_t added_ = 0;
  uint32_t longest_ = 0;
};

// Source phrases, and the pairs of each, are in the order of Moses's sorted text.
struct TableContents {
  Vocabulary source_vocabulary;
  Vocabulary target_vocabulary;
  Rows<WordId> sources;
  Rows<WordId> targets;
  Rows<StoredPair> pairs;     // One row for each source phrase.
  std::vector<float> scores;  // As many for each pair, in the same order.
  RowPool<PhraseLink> links;
  RowPool<double> counts;
  RowPool<float> reordering;  // A pair without these scores has the empty row.
  bool has_reordering = false;

  // There must be at least one pair.
  void write(const std::string& path) const;
};

// Takes TableContents, or its like with the large arrays in spools.
template <class Contents>
void write_table(const Contents& table, const SourceIndex& index, const std::string& path) {
  const TableSettings settings{table_index(table.scores.size() / table.pairs.values.size()),
                               table.has_reordering, index.longest()};
  BinaryWriter writer(kTableFormat);
  writer.add("settings", std::span(&settings, 1));
  table.source_vocabulary.save(writer, "source_words");
  table.target_vocabulary.save(writer, "target_words");
  writer.add("slots", index.slots());
  table.sources.save(writer, "sources");
  table.targets.save(writer, "targets");
  table.pairs.save(writer, "pairs");
  if constexpr (requires { table.scores.save(writer, ""); }) {
    table.scores.save(writer, "scores");
  } else {
    writer.add("scores", table.scores);
  }
  table.links.rows().save(writer, "links");
  table.counts.rows().save(writer, "counts");
  table.reordering.rows().save(writer, "reordering");
  writer.write(path);
}

}  // namespace hybrid_mt
