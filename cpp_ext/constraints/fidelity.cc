#include "constraints/fidelity.h"

#include <algorithm>

namespace hybrid_mt {
namespace {

constexpr WordClass kIsKnown = 1 << 15;

WordClass all_classes(ClassedWords words) {
  WordClass all = 0;
  for (const ClassedWord& word : words) all |= word.word_class;
  return all;
}

Polarity polarity_of(ClassedWords words) {
  Polarity polarity;
  for (const ClassedWord& word : words) polarity.add(word.word_class);
  return polarity;
}

std::vector<std::string> sorted_numbers(ClassedWords words) {
  std::vector<std::string> numbers;
  for (const ClassedWord& word : words) {
    if (word.word_class & kHasDigits) append_numbers(word.text, numbers);
  }
  std::ranges::sort(numbers);
  return numbers;
}

Words of_class(ClassedWords words, WordClass wanted) {
  Words found;
  for (const ClassedWord& word : words) {
    if (word.word_class & wanted) found.push_back(word.text);
  }
  return found;
}

// "7" may not become "7 mg", though "7 Prozent" and "7-mg-Dosis" may gain a symbol.
bool invents_unit(ClassedWords source, ClassedWords target) {
  int spare = 0;
  for (size_t i = 0; i < source.size(); ++i) {
    if (!(source[i].word_class & kHasDigits)) continue;
    const bool is_bare = source[i].text.find_first_not_of("0123456789.,-") == source[i].text.npos;
    const bool is_followed = i + 1 < source.size() &&
                             (source[i + 1].text.size() > 1 || source[i + 1].word_class & kUnit);
    spare += !is_bare || is_followed;
  }
  for (size_t i = 1; i < target.size(); ++i) {
    spare -= (target[i - 1].word_class & kHasDigits) && (target[i].word_class & kUnit);
  }
  return spare < 0;
}

// "Absatz 2" may become "( 2 )": a whole pair is harmless where the source has no bracket.
bool keeps_brackets(ClassedWords source, ClassedWords target) {
  const Words wanted = of_class(source, kBracket), found = of_class(target, kBracket);
  if (found == wanted) return true;
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i] != (i % 2 ? ")" : "(")) return false;
  }
  return wanted.empty() && found.size() % 2 == 0;
}

bool invents_syntax(ClassedWords source, ClassedWords target) {
  for (size_t i = 0; i < target.size(); ++i) {
    const auto [text, word_class] = target[i];
    const bool is_unit = i > 0 && (word_class & kUnit) && (target[i - 1].word_class & kHasDigits);
    if ((word_class & kSyntax) && !is_unit &&
        std::ranges::count(target, text, &ClassedWord::text) >
            std::ranges::count(source, text, &ClassedWord::text)) {
      return true;
    }
  }
  return false;
}

void join_pairs(const WordClasses& classes, std::vector<ClassedWord>& words) {
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i].word_class & kEndsPair) {
      words[i].word_class |= classes.of_pair(words[i - 1].text, words[i].text);
    }
  }
}

}  // namespace

bool is_faithful(ClassedWords source, ClassedWords target) {
  const WordClass present = all_classes(source) | all_classes(target);
  if ((present & kNegator) && !polarity_of(source).agrees_with(polarity_of(target))) return false;
  if ((present & kBracket) && !keeps_brackets(source, target)) return false;
  if ((present & kSyntax) && invents_syntax(source, target)) return false;
  return !(present & kHasDigits) ||
         (sorted_numbers(source) == sorted_numbers(target) && !invents_unit(source, target));
}

Fidelity::Fidelity(const PhraseTable& table, WordClasses source, WordClasses target)
    : source_(std::move(source)),
      target_(std::move(target)),
      known_(table.target_vocabulary().size()) {}

std::vector<ClassedWord> Fidelity::source_words(const Words& words) const {
  std::vector<ClassedWord> classed;
  for (const auto word : words) classed.push_back({word, source_.of(word)});
  join_pairs(source_, classed);
  return classed;
}

void Fidelity::target_words(const Sentence& sentence, std::span<const WordId> phrase,
                            std::vector<ClassedWord>& words) const {
  words.clear();
  for (const WordId id : phrase) {
    const std::string_view word = sentence.target_word(id);
    words.push_back({word, target_class(id, word)});
  }
  join_pairs(target_, words);
}

WordClass Fidelity::target_class(WordId id, std::string_view word) const {
  if (id >= known_.size()) return target_.of(word);
  WordClass found = known_[id].load(std::memory_order_relaxed);
  if (!found) known_[id].store(found = target_.of(word) | kIsKnown, std::memory_order_relaxed);
  return found;
}

}  // namespace hybrid_mt
