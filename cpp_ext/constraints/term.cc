#include "constraints/term.h"

#include <algorithm>
#include <stdexcept>

#include "common/words.h"

namespace hybrid_mt {
namespace {

constexpr size_t kShortestCompoundPart = 4;  // Fewer letters are an ending, as in "Speicherung".

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  split_words(text, words);
  return {words.begin(), words.end()};
}

bool spells(std::string_view pattern, std::string_view word) {
  if (pattern == word) return true;
  if (word.size() < pattern.size() - 1 + kShortestCompoundPart) return false;
  return (pattern.starts_with('*') && word.ends_with(pattern.substr(1))) ||
         (pattern.ends_with('*') && word.starts_with(pattern.substr(0, pattern.size() - 1)));
}

}  // namespace

Wordings::Wordings(const std::vector<std::string>& texts) {
  for (const auto& text : texts) runs_.push_back(words_of(text));
}

size_t Wordings::length_at(std::span<const std::string_view> words) const {
  size_t longest = 0;
  for (const auto& run : runs_) {
    if (run.size() > longest && run.size() <= words.size() &&
        std::ranges::equal(run, words.first(run.size()), spells)) {
      longest = run.size();
    }
  }
  return longest;
}

Rewrite::Rewrite(std::string_view from, std::string_view article, std::string_view form,
                 std::string_view stand_ins, float score)
    : from(words_of(from)),
      to(words_of(article)),
      article_length(to.size()),
      stand_ins(to),
      score(score) {
  std::ranges::move(words_of(form), std::back_inserter(to));
  std::ranges::move(words_of(stand_ins), std::back_inserter(this->stand_ins));
  if (to.size() == article_length || to.size() != this->stand_ins.size()) {
    throw std::invalid_argument("a form needs words, and a stand-in for each");
  }
}

}  // namespace hybrid_mt
