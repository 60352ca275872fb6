#pragma once

#include <algorithm>

#include "memory/table_lookup.h"

namespace hybrid_mt {

// The target words of matches and drafts that the table lacks. Their ids follow the table's and the
// sentence's own.
class NewWords {
 public:
  NewWords(const Vocabulary& table_words, size_t sentence_length)
      : table_words_(table_words), first_id_(table_words.size() + sentence_length) {}

  // The table's own ids, where it has the word.
  std::vector<WordId> ids_of(const Words& words) {
    std::vector<WordId> ids = find_all(table_words_, words);
    for (size_t at = 0; at < ids.size(); ++at) {
      if (ids[at] != kNoWord) continue;
      const size_t index = std::ranges::find(words_, words[at]) - words_.begin();
      if (index == words_.size()) words_.push_back(words[at]);
      ids[at] = first_id_ + index;
    }
    return ids;
  }

  const Words& words() const { return words_; }

 private:
  const Vocabulary& table_words_;
  const WordId first_id_;
  Words words_;
};

}  // namespace hybrid_mt
