#include "cleaning/side_words.h"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace hybrid_mt::cleaning {
namespace {

constexpr float kPriorCount = 0.5f;
constexpr float kMostLeaning = 4;  // No word alone decides, since titles are quoted untranslated.

}  // namespace

SideWords::SideWords(const WordLines& source, const WordLines& target) {
  for (const size_t side : {0, 1}) {
    const WordLines& lines = side ? target : source;
    for (size_t row = 0; row < lines.size(); ++row) {
      for (const Word& word : lines[row]) {
        const uint32_t id = ids_.add(word.whole);
        counts_.resize(ids_.size());
        ++counts_[id][side];
      }
    }
  }
  for (size_t id = 1; id < counts_.size(); ++id) {
    const float odds = (counts_[id][0] + kPriorCount) / (counts_[id][1] + kPriorCount);
    leanings_.push_back(std::clamp(std::log(odds), -kMostLeaning, kMostLeaning));
  }
}

std::vector<Belonging> SideWords::belonging(const WordLines& source,
                                            const WordLines& target) const {
  std::vector<Belonging> found(2 * source.size());
  for (size_t at = 0; at < found.size(); ++at) {
    const size_t side = at % 2;
    const auto others = (side ? source : target)[at / 2];
    std::bitset<1024> may_be_there;
    for (const Word& word : others) may_be_there[word.whole >> 22] = true;
    for (const Word& word : (side ? target : source)[at / 2]) {
      if (word.is_number) continue;
      if (may_be_there[word.whole >> 22] && std::ranges::count(others, word.whole, &Word::whole))
        continue;
      const uint32_t id = ids_.find(word.whole);
      ++found[at].words;
      found[at].known += counts_[id][side] > 0;
      found[at].leaning += side ? -leanings_[id] : leanings_[id];
    }
  }
  return found;
}

}  // namespace hybrid_mt::cleaning
