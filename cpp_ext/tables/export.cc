#include "tables/export.h"

namespace hybrid_mt {
namespace {

constexpr size_t kPhrasesPerBlock = 2048;

TableText block_text(const PhraseTable& table, size_t block, bool with_reordering) {
  TableText text(table.source_vocabulary(), table.target_vocabulary());
  std::vector<PhraseEntry> entries;
  std::vector<double> probabilities;
  std::vector<double> reordering;
  const size_t end = std::min(table.phrase_count(), (block + 1) * kPhrasesPerBlock);
  for (size_t phrase = block * kPhrasesPerBlock; phrase < end; ++phrase) {
    const auto source = table.source(phrase);
    table.entries(phrase, entries);
    for (const PhraseEntry& entry : entries) {
      to_probabilities(entry.scores, probabilities);
      if (with_reordering) to_probabilities(entry.reordering, reordering);
      text.add(source, entry.target, {probabilities, entry.links, entry.counts, reordering});
    }
  }
  return text;
}

}  // namespace

void export_table(const PhraseTable& table, const TableSinks& sinks, const Workers& workers) {
  make_in_order(
      batch_count(table.phrase_count(), kPhrasesPerBlock), workers,
      [&](size_t block) { return block_text(table, block, sinks.reordering != nullptr); },
      [&](const TableText& text) { text.write(sinks); });
}

}  // namespace hybrid_mt
