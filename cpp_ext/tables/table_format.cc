#include "tables/table_format.h"

#include <cmath>

namespace hybrid_mt {

float to_score(double probability) {
  return std::max(static_cast<float>(std::log(probability)), kLowestScore);
}

double to_probability(float score) {
  return score <= kLowestScore ? 0 : std::exp(static_cast<double>(score));
}

void to_probabilities(std::span<const float> scores, std::vector<double>& probabilities) {
  probabilities.resize(scores.size());
  std::ranges::transform(scores, probabilities.begin(), to_probability);
}

SourceIndex::SourceIndex(size_t phrase_count)
    : slots_(phrase_count + phrase_count / 2 + 1, kNoRow) {}

void SourceIndex::add(const Rows<WordId>& sources) {
  const auto home = [&](size_t phrase) { return first_slot(sources[phrase], slots_.size()); };
  for (size_t phrase = 0; phrase < sources.size(); ++phrase) {
    __builtin_prefetch(&slots_[home(std::min(phrase + 8, sources.size() - 1))]);
    size_t slot = home(phrase);
    while (slots_[slot] != kNoRow) slot = slot + 1 == slots_.size() ? 0 : slot + 1;
    slots_[slot] = added_++;
    longest_ = std::max<uint32_t>(longest_, sources[phrase].size());
  }
}

void TableContents::write(const std::string& path) const {
  SourceIndex index(sources.size());
  index.add(sources);
  write_table(*this, index, path);
}

}  // namespace hybrid_mt
