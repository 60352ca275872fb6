#pragma once

#include "search/option.h"

namespace hybrid_mt {

// A model's id for each word of a vocabulary.
template <class Lookup>
std::vector<WordId> ids_of(const Vocabulary& words, Lookup lookup) {
  std::vector<WordId> ids(words.size());
  for (WordId id = 0; id < ids.size(); ++id) ids[id] = lookup(words.word(id));
  return ids;
}

// From the search's target ids, copied words, new words and terms included, to a model's own.
class WordMap {
 public:
  template <class Lookup>
  WordMap(std::span<const WordId> table_ids, const Sentence& sentence, Lookup lookup)
      : table_ids_(table_ids) {
    for (const auto word : sentence.words) other_ids_.push_back(lookup(word));
    for (const auto word : sentence.new_words) other_ids_.push_back(lookup(word));
    for (const auto& word : sentence.terms.words()) other_ids_.push_back(lookup(word.stand_in));
  }

  WordId operator[](WordId id) const {
    return id < table_ids_.size() ? table_ids_[id] : other_ids_[id - table_ids_.size()];
  }

 private:
  std::span<const WordId> table_ids_;
  std::vector<WordId> other_ids_;
};

}  // namespace hybrid_mt
