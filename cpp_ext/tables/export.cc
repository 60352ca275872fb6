#include "tables/export.h"

#include "common/words.h"

namespace hybrid_mt {
namespace {

constexpr size_t kPhrasesPerBlock = 2048;

std::vector<bool> phrases_in(const PhraseTable& table, const std::vector<std::string>& sentences) {
  std::vector<bool> found(table.phrase_count());
  std::vector<std::string_view> words;
  std::vector<WordId> ids;
  for (const std::string& sentence : sentences) {
    split_words(sentence, words);
    ids.clear();
    for (const auto word : words) ids.push_back(table.source_vocabulary().find(word));
    for (size_t begin = 0; begin < ids.size(); ++begin) {
      const size_t longest = std::min(table.max_source_length(), ids.size() - begin);
      for (size_t length = 1; length <= longest; ++length) {
        const uint32_t phrase = table.find(std::span(ids).subspan(begin, length));
        if (phrase != PhraseTable::kNoPhrase) found[phrase] = true;
      }
    }
  }
  return found;
}

TableText block_text(const PhraseTable& table, size_t block, const std::vector<bool>& wanted,
                     bool with_reordering) {
  TableText text(table.source_vocabulary(), table.target_vocabulary());
  std::vector<PhraseEntry> entries;
  std::vector<double> probabilities;
  std::vector<double> reordering;
  const size_t end = std::min(table.phrase_count(), (block + 1) * kPhrasesPerBlock);
  for (size_t phrase = block * kPhrasesPerBlock; phrase < end; ++phrase) {
    if (!wanted[phrase]) continue;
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

void export_table(const PhraseTable& table, const TableSinks& sinks, const Workers& workers,
                  const std::optional<std::vector<std::string>>& sentences) {
  const std::vector<bool> wanted =
      sentences ? phrases_in(table, *sentences) : std::vector<bool>(table.phrase_count(), true);
  make_in_order(
      batch_count(table.phrase_count(), kPhrasesPerBlock), workers,
      [&](size_t block) { return block_text(table, block, wanted, sinks.reordering != nullptr); },
      [&](const TableText& text) { text.write(sinks); });
}

}  // namespace hybrid_mt
