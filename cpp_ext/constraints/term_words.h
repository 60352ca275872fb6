#pragma once

#include <string_view>
#include <vector>

#include "common/vocabulary.h"
#include "constraints/constraints.h"

namespace hybrid_mt {

// The words of one sentence's terms that the table lacks, or that the models must take for others.
class TermWords {
 public:
  struct Word {
    std::string_view text, stand_in;
    bool operator==(const Word&) const = default;
  };

  // Their ids count from `first_id`. The constraints outlive it.
  TermWords(const Constraints& constraints, const Vocabulary& table_words, WordId first_id);

  const std::vector<Word>& words() const { return words_; }
  WordId id(const Rewrite& rewrite, size_t position) const;

 private:
  const Vocabulary& table_words_;
  const WordId first_id_;
  std::vector<Word> words_;
};

}  // namespace hybrid_mt
