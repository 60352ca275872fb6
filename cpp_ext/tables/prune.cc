#include "tables/prune.h"

namespace hybrid_mt {
namespace {

// Calls visit(phrase) for each occurrence in the text of a source phrase of `shortest` words or
// more.
template <class Visit>
void for_each_phrase(const PhraseTable& table, const IndexedText& text, size_t shortest,
                     Visit visit) {
  std::vector<WordId> ids(text.vocabulary.size());
  for (WordId id = 0; id < ids.size(); ++id) {
    ids[id] = table.source_vocabulary().find(text.vocabulary.word(id));
  }
  std::vector<WordId> words;
  for (size_t sentence = 0; sentence < text.sentences.size(); ++sentence) {
    words.clear();
    for (const WordId word : text.sentences[sentence]) words.push_back(ids[word]);
    for (size_t length = shortest; length <= table.max_source_length(); ++length) {
      for (size_t begin = 0; begin + length <= words.size(); ++begin) {
        const uint32_t phrase = table.find(std::span(words).subspan(begin, length));
        if (phrase != PhraseTable::kNoPhrase) visit(phrase);
      }
    }
  }
}

std::vector<bool> wanted_phrases(const PhraseTable& table, const IndexedText& own,
                                 const IndexedText& other, size_t always_kept) {
  std::vector<bool> kept(table.phrase_count()), seen(table.phrase_count());
  for (uint32_t phrase = 0; phrase < kept.size(); ++phrase) {
    kept[phrase] = table.source(phrase).size() <= always_kept;
  }
  for_each_phrase(table, own, always_kept + 1, [&](uint32_t phrase) { kept[phrase] = true; });
  for_each_phrase(table, other, always_kept + 1, [&](uint32_t phrase) {
    if (seen[phrase]) kept[phrase] = true;
    seen[phrase] = true;
  });
  return kept;
}

// By p(t|s), and then by the scores after it. The entries stay in the table's order.
void keep_likeliest(std::vector<PhraseEntry>& entries, size_t count) {
  if (entries.size() <= count) return;
  const size_t direct = entries[0].scores.size() > 2 ? 2 : 0;
  std::ranges::stable_sort(entries, [&](const PhraseEntry& one, const PhraseEntry& other) {
    return std::ranges::lexicographical_compare(other.scores.subspan(direct),
                                                one.scores.subspan(direct));
  });
  entries.resize(count);
  std::ranges::sort(entries, {}, [](const PhraseEntry& entry) { return entry.scores.data(); });
}

struct TargetUse {
  const WordId* words;  // In the old table, where each distinct phrase lies once and in order.
  uint32_t length;
  uint32_t pair;
};

void add_targets(std::vector<TargetUse> uses, TableContents& part) {
  std::ranges::sort(uses, {}, &TargetUse::words);
  const WordId* last = nullptr;
  for (const TargetUse& use : uses) {
    if (use.words != last) part.targets.push({use.words, use.length});
    last = use.words;
    part.pairs.values[use.pair].target = part.targets.size() - 1;
  }
}

}  // namespace

TableContents without_rare_phrases(const PhraseTable& table, const IndexedText& own,
                                   const IndexedText& other, size_t always_kept,
                                   size_t most_translations) {
  const std::vector<bool> wanted = wanted_phrases(table, own, other, always_kept);
  TableContents part;
  part.source_vocabulary = table.source_vocabulary();
  part.target_vocabulary = table.target_vocabulary();
  part.has_reordering = table.has_reordering();
  // Room that is never touched costs no memory, and growing would.
  part.scores.reserve(table.pair_count() * table.score_count());
  part.pairs.values.reserve(table.pair_count());
  std::vector<TargetUse> uses;
  uses.reserve(table.pair_count());
  const uint32_t no_counts = part.counts.add({});
  std::vector<PhraseEntry> entries;
  std::vector<StoredPair> row;
  for (uint32_t phrase = 0; phrase < wanted.size(); ++phrase) {
    if (!wanted[phrase]) continue;
    table.entries(phrase, entries);
    keep_likeliest(entries, most_translations);
    row.clear();
    for (const PhraseEntry& entry : entries) {
      uses.push_back(
          {entry.target.data(), table_index(entry.target.size()), table_index(uses.size())});
      row.push_back(
          {kNoRow, part.links.add(entry.links), no_counts, part.reordering.add(entry.reordering)});
      part.scores.insert(part.scores.end(), entry.scores.begin(), entry.scores.end());
    }
    part.sources.push(table.source(phrase));
    part.pairs.push(row);
  }
  if (uses.empty()) throw InputError("pruning would leave no phrase pair");
  add_targets(std::move(uses), part);
  return part;
}

}  // namespace hybrid_mt
