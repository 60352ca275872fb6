#include "tables/table_format.h"

#include <cmath>

namespace hybrid_mt {
namespace {

std::vector<uint32_t> slots_of(const Rows<WordId>& sources) {
  std::vector<uint32_t> slots(sources.size() + sources.size() / 2 + 1, kNoRow);
  for (uint32_t phrase = 0; phrase < sources.size(); ++phrase) {
    size_t slot = first_slot(sources[phrase], slots.size());
    while (slots[slot] != kNoRow) slot = slot + 1 == slots.size() ? 0 : slot + 1;
    slots[slot] = phrase;
  }
  return slots;
}

}  // namespace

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

void TableContents::write(const std::string& path) const {
  TableSettings settings{table_index(scores.size() / pairs.values.size()), has_reordering, 0};
  for (size_t phrase = 0; phrase < sources.size(); ++phrase) {
    settings.max_source_length =
        std::max<uint32_t>(settings.max_source_length, sources[phrase].size());
  }
  const std::vector<uint32_t> slots = slots_of(sources);

  BinaryWriter writer(kTableFormat);
  writer.add("settings", std::span(&settings, 1));
  source_vocabulary.save(writer, "source_words");
  target_vocabulary.save(writer, "target_words");
  writer.add("slots", slots);
  sources.save(writer, "sources");
  targets.save(writer, "targets");
  pairs.save(writer, "pairs");
  writer.add("scores", scores);
  links.rows().save(writer, "links");
  counts.rows().save(writer, "counts");
  reordering.rows().save(writer, "reordering");
  writer.write(path);
}

}  // namespace hybrid_mt
