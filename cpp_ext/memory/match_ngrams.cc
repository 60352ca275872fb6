#include "memory/match_ngrams.h"

#include <array>
#include <utility>

namespace hybrid_mt {

MatchNgrams::MatchNgrams(std::span<const Recall::Target> targets) {
  for (uint32_t match = 0; match < targets.size(); ++match) {
    std::vector<uint32_t> words{kStart};
    for (const auto text : targets[match].words) {
      words.push_back(words_.try_emplace(text, kEnd + 1 + words_.size()).first->second);
    }
    words.push_back(kEnd);
    std::array<uint32_t, kOrder + 1> before{}, after{};  // What ends at a word, by length.
    for (uint32_t position = 0; position < words.size(); ++position, before = after) {
      for (uint32_t length = 1; length <= std::min(kOrder, position + 1); ++length) {
        const auto [place, is_new] =
            longer_.try_emplace(key(before[length - 1], words[position]), ngrams_.size());
        if (is_new) ngrams_.push_back({length, after[length - 1]});
        Ngram& ngram = ngrams_[after[length] = place->second];
        if (std::exchange(ngram.last_match, match) == match) continue;
        ngram.best = std::max(ngram.best, targets[match].similarity);
        ngram.mean += targets[match].similarity / targets.size();
      }
    }
  }
}

}  // namespace hybrid_mt
