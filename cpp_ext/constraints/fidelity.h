// Which phrase pairs keep their source's numbers, polarity and brackets.
#pragma once

#include <atomic>
#include <memory>

#include "constraints/word_classes.h"
#include "search/option.h"

namespace hybrid_mt {

struct ClassedWord {
  std::string_view text;
  WordClass word_class;
};
using ClassedWords = std::span<const ClassedWord>;

// Depends on the two phrases alone, so the table limit may remember its verdicts.
bool is_faithful(ClassedWords source, ClassedWords target);

// The word classes of a table's two languages. Threads and decoders may share it.
class Fidelity {
 public:
  Fidelity(const PhraseTable& table, WordClasses source, WordClasses target);
  Fidelity(const Fidelity&) = delete;

  std::vector<ClassedWord> source_words(const Words& words) const;

  // Clears and fills `words`.
  void target_words(const Sentence& sentence, std::span<const WordId> phrase,
                    std::vector<ClassedWord>& words) const;

 private:
  WordClass target_class(WordId id, std::string_view word) const;

  const WordClasses source_, target_;
  // By the table's ids. Filled as words turn up, since most never do.
  mutable std::vector<std::atomic<WordClass>> known_;
};

}  // namespace hybrid_mt
