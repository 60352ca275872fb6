#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hybrid_mt {

inline constexpr std::string_view kSentenceStart = "<s>";
inline constexpr std::string_view kSentenceEnd = "</s>";
inline constexpr std::string_view kUnknownWord = "<unk>";
inline constexpr std::string_view kNullWord = "<null>";

// Whether a word is spelled like one of the models' own markers above.
bool is_marker(std::string_view word);

// Splits UTF-8 text where Python's str.split() does: the one rule for token positions.
void split_words(std::string_view text, std::vector<std::string_view>& words);

// Splits a line of a model file, on spaces and tabs alone: other tools' words may hold the rest.
void split_fields(std::string_view text, std::vector<std::string_view>& fields);

// The word, with Moses's escapes for what a model file would read as syntax: bars, square
// brackets and markers. Escaped text is unchanged. The result may point into `buffer`.
std::string_view ordinary_word(std::string_view word, std::string& buffer);

// False if ordinary_word() changes no word of the text, which is quicker to ask of a whole line.
bool may_need_escapes(std::string_view text);

}  // namespace hybrid_mt
