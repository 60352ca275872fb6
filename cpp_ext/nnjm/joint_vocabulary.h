#pragma once

#include <string_view>
#include <utility>

#include "common/vocabulary.h"
#include "common/words.h"

namespace hybrid_mt {

// One language's words in a joint model. The first stands for every word that is not listed.
class JointVocabulary {
 public:
  static constexpr WordId kUnknown = 0;

  JointVocabulary() = default;
  explicit JointVocabulary(Vocabulary words) : words_(std::move(words)) {}

  // For a written n-gram, in which <s> is the padding.
  WordId symbol_id(std::string_view symbol) const {
    const WordId id = words_.find(symbol);
    return id == kNoWord ? kUnknown : id;
  }
  // For running text, in which <s> is just a rare word.
  WordId text_id(std::string_view word) const {
    return is_marker(word) ? kUnknown : symbol_id(word);
  }

  const Vocabulary& words() const { return words_; }
  size_t size() const { return words_.size(); }

 private:
  Vocabulary words_;
};

}  // namespace hybrid_mt
