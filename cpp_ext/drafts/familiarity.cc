#include "drafts/familiarity.h"

#include <algorithm>
#include <numeric>

namespace hybrid_mt {

float familiarity(const PhraseTable& table, const Words& sentence) {
  constexpr size_t kLongest = 7;  // Fixed, so that a tiny table does not seem to know much.
  if (sentence.empty()) return 1;
  const auto ids = find_all(table.source_vocabulary(), sentence);
  std::vector<size_t> lengths(ids.size());
  for (size_t begin = 0; begin < ids.size(); ++begin) {
    size_t length = std::min(kLongest, ids.size() - begin);
    while (length > 0 && table.find({&ids[begin], length}) == PhraseTable::kNoPhrase) --length;
    for (size_t at = begin; at < begin + length; ++at) lengths[at] = std::max(lengths[at], length);
  }
  const float total = std::accumulate(lengths.begin(), lengths.end(), size_t{0});
  return total / ids.size() / std::min(kLongest, ids.size());
}

}  // namespace hybrid_mt
