#include "constraints/term_words.h"

namespace hybrid_mt {

TermWords::TermWords(const Constraints& constraints, const Vocabulary& table_words, WordId first_id)
    : table_words_(table_words), first_id_(first_id) {
  for (const PlacedTerm& placed : constraints.terms) {
    for (const Rewrite& rewrite : placed.term->rewrites) {
      for (size_t at = 0; at < rewrite.to.size(); ++at) {
        if (id(rewrite, at) == first_id + words_.size()) {
          words_.push_back({rewrite.to[at], rewrite.stand_ins[at]});
        }
      }
    }
  }
}

WordId TermWords::id(const Rewrite& rewrite, size_t position) const {
  const Word word{rewrite.to[position], rewrite.stand_ins[position]};
  if (word.text == word.stand_in) {
    if (const WordId known = table_words_.find(word.text); known != kNoWord) return known;
  }
  return first_id_ + (std::ranges::find(words_, word) - words_.begin());
}

}  // namespace hybrid_mt
