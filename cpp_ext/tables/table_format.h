// What a stored phrase table holds. docs/tables.md lists the sections.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "common/vocabulary.h"
#include "tables/rows.h"

namespace hybrid_mt {

inline constexpr FileFormat kTableFormat{"phrase table", 1};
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

}  // namespace hybrid_mt
