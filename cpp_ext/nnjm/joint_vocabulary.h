#pragma once

#include <string_view>
#include <utility>

#include "common/vocabulary.h"
#include "common/words.h"

namespace hybrid_mt {

// One language's words in a joint model. The first stands for every word that is not listed.
//
// A vocabulary taken from a domain starts with <unk_o>, for words that the domain's text lacks.
// Those that it has, but too seldom for a row of their own, are `rare` and share <unk>.
class JointVocabulary {
 public:
  static constexpr WordId kUnknown = 0;

  JointVocabulary() = default;
  explicit JointVocabulary(Vocabulary words, Vocabulary rare = {})
      : words_(std::move(words)), rare_(std::move(rare)) {
    rare_id_ = symbol_id(kUnknownWord);
  }

  // For a written n-gram, in which <s> is the padding.
  WordId symbol_id(std::string_view symbol) const {
    const WordId id = words_.find(symbol);
    if (id != kNoWord) return id;
    return rare_.find(symbol) == kNoWord ? kUnknown : rare_id_;
  }
  // For running text, in which <s> is just a word that was never seen.
  WordId text_id(std::string_view word) const {
    return is_marker(word) ? kUnknown : symbol_id(word);
  }

  const Vocabulary& words() const { return words_; }
  const Vocabulary& rare() const { return rare_; }
  size_t size() const { return words_.size(); }

 private:
  Vocabulary words_;
  Vocabulary rare_;
  WordId rare_id_ = kUnknown;
};

}  // namespace hybrid_mt
