#include "tables/usual_translations.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/words.h"

namespace hybrid_mt {
namespace {

constexpr float kLeastScore = -8;  // A common word has thousands of entries below this.

}  // namespace

std::vector<std::pair<std::string, float>> usual_translations(const PhraseTable& table,
                                                              std::string_view source,
                                                              size_t count) {
  std::vector<std::string_view> words;
  split_words(source, words);
  std::vector<WordId> ids;
  for (const auto word : words) ids.push_back(table.source_vocabulary().find(word));
  const uint32_t phrase = table.find(ids);
  if (phrase == PhraseTable::kNoPhrase) return {};
  std::vector<PhraseEntry> entries;
  table.entries(phrase, entries);
  std::map<std::string, float> sums;
  for (const PhraseEntry& entry : entries) {
    const float direct = entry.scores[entry.scores.size() > 2 ? 2 : 0];
    if (entry.links.empty() || direct < kLeastScore) continue;
    std::string text;
    for (size_t at = entry.links.front().target; at <= entry.links.back().target; ++at) {
      (text += text.empty() ? "" : " ") += table.target_vocabulary().word(entry.target[at]);
    }
    sums[text] += std::exp(std::min(direct, 0.0f));
  }
  std::vector<std::pair<std::string, float>> found(sums.begin(), sums.end());
  std::ranges::stable_sort(found, std::greater(), &std::pair<std::string, float>::second);
  found.resize(std::min(count, found.size()));
  return found;
}

}  // namespace hybrid_mt
