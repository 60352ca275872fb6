// A phrase as one string, which is how tables with different vocabularies are compared.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "common/vocabulary.h"

namespace hybrid_mt {

// The words are parts of one line, which usually spells the phrase already. If not, `text` does.
inline std::string_view spell(std::span<const std::string_view> words, std::string& text) {
  const auto apart = [](std::string_view word, std::string_view next) {
    return word.data() + word.size() + 1 != next.data() || next.data()[-1] != ' ';
  };
  if (std::ranges::adjacent_find(words, apart) == words.end()) {
    return {words.front().data(), words.back().data() + words.back().size()};
  }
  text.assign(words[0]);
  for (const auto word : words.subspan(1)) (text += ' ') += word;
  return text;
}

inline std::string_view spell(std::span<const WordId> phrase, const Vocabulary& vocabulary,
                              std::string& text) {
  text.assign(vocabulary.word(phrase[0]));
  for (const WordId word : phrase.subspan(1)) (text += ' ') += vocabulary.word(word);
  return text;
}

}  // namespace hybrid_mt
