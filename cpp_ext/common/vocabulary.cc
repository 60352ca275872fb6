#include "common/vocabulary.h"

#include <algorithm>
#include <bit>

#include "common/hash.h"

namespace hybrid_mt {

Vocabulary::Vocabulary(const BinaryFile& file, const std::string& name) {
  const auto characters = file.section<char>(name + ".characters");
  const auto starts = file.section<uint64_t>(name + ".starts");
  if (starts.empty() || starts.back() != characters.size() || !std::ranges::is_sorted(starts)) {
    file.damaged("its vocabulary is out of order");
  }
  characters_.assign(characters.begin(), characters.end());
  starts_.assign(starts.begin(), starts.end());
  rebuild_slots();
}

void Vocabulary::save(BinaryWriter& writer, const std::string& name) const {
  writer.add(name + ".characters", characters_);
  writer.add(name + ".starts", starts_);
}

WordId Vocabulary::add(std::string_view word) {
  const size_t slot = slot_of(word);
  if (slots_[slot] != kNoWord) return slots_[slot];
  const WordId id = slots_[slot] = size();
  characters_ += word;
  starts_.push_back(characters_.size());
  if (2 * size() >= slots_.size()) rebuild_slots();
  return id;
}

size_t Vocabulary::slot_of(std::string_view wanted) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = hash_bytes(wanted) & mask;
  while (slots_[slot] != kNoWord && word(slots_[slot]) != wanted) slot = (slot + 1) & mask;
  return slot;
}

void Vocabulary::rebuild_slots() {
  slots_.assign(std::bit_ceil(2 * size() + 1), kNoWord);
  for (WordId id = 0; id < size(); ++id) slots_[slot_of(word(id))] = id;
}

}  // namespace hybrid_mt
