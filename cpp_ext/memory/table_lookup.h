#pragma once

#include <unordered_map>

#include "tables/phrase_table.h"

namespace hybrid_mt {

using Words = std::vector<std::string_view>;

// Words that the vocabulary lacks become kNoWord, which is in no phrase.
inline std::vector<WordId> find_all(const Vocabulary& vocabulary, const Words& words) {
  std::vector<WordId> ids;
  for (const auto word : words) ids.push_back(vocabulary.find(word));
  return ids;
}

// A common word has thousands of entries and comes back in every match. So each is read once, and
// only the few that the matches' targets could hold are kept.
class TableLookup {
 public:
  TableLookup(const PhraseTable& table, const Words& target_words)
      : table(table), allowed_(table.target_vocabulary().size()) {
    for (const WordId word : find_all(table.target_vocabulary(), target_words)) {
      if (word < allowed_.size()) allowed_[word] = true;
    }
  }

  std::span<const PhraseEntry> entries(std::span<const WordId> source) {
    const uint32_t phrase = table.find(source);
    if (phrase == PhraseTable::kNoPhrase) return {};
    const auto [place, is_new] = read_.try_emplace(phrase);
    if (is_new) place->second = table.entries_within(phrase, allowed_);
    return place->second;
  }

  const PhraseTable& table;

 private:
  std::vector<bool> allowed_;
  std::unordered_map<uint32_t, std::vector<PhraseEntry>> read_;
};

}  // namespace hybrid_mt
