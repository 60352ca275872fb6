// A phrase as one string, which is how tables with different vocabularies are compared.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/vocabulary.h"

namespace hybrid_mt {

// Phrases are never empty. The result may point into `text`.
inline std::string_view spell(std::span<const std::string_view> words, std::string& text) {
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
