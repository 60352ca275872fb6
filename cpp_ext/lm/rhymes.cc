#include "lm/rhymes.h"

#include <algorithm>

namespace hybrid_mt {
namespace {

constexpr size_t kCommonest = 500, kFewest = 5000;

bool ends_before(std::string_view one, std::string_view other) {
  return std::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(), other.rend());
}

size_t shared_ending(std::string_view one, std::string_view other) {
  return std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
}

}  // namespace

Rhymes::Rhymes(const NgramModel& model) {
  // The rarer half is left out: the model knows little of those words, and many are misspelt.
  std::vector<std::pair<float, std::string_view>> scored;
  for (WordId id = 0; id < model.vocabulary().size(); ++id) {
    NgramModel::State state = model.empty_state();
    scored.emplace_back(-model.score(state, id), model.vocabulary().word(id));
  }
  const auto middle =
      scored.begin() + std::max(scored.size() / 2, std::min(scored.size(), kFewest));
  std::ranges::nth_element(scored, middle);
  for (auto own = scored.begin(); own != middle; ++own) words_.push_back(own->second);
  std::ranges::sort(words_, ends_before);
  const auto last = scored.begin() + std::min(kCommonest, scored.size());
  std::ranges::partial_sort(scored, last);
  for (auto own = scored.begin(); own != last; ++own) commonest_.push_back(own->second);
}

std::vector<std::string_view> Rhymes::of(std::string_view word, size_t count) const {
  auto low = std::ranges::lower_bound(words_, word, ends_before), high = low;
  std::vector<std::string_view> found;
  while (found.size() < std::min(count, words_.size())) {
    const bool goes_down =
        high == words_.end() ||
        (low != words_.begin() && shared_ending(low[-1], word) > shared_ending(*high, word));
    found.push_back(goes_down ? *--low : *high++);
  }
  return found;
}

}  // namespace hybrid_mt
