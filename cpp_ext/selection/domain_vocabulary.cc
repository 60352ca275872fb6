#include "selection/domain_vocabulary.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <unordered_map>

namespace hybrid_mt::selection {

DomainVocabulary::DomainVocabulary(std::shared_ptr<const Splitter> splitter, const Lines& sample,
                                   size_t min_count, size_t limit)
    : splitter_(std::move(splitter)) {
  std::unordered_map<uint64_t, size_t> counts;
  SplitBuffer buffer;
  for (size_t row = 0; row < sample.size(); ++row) {
    for (const uint64_t hash : splitter_->words(sample[row], buffer)) ++counts[hash];
  }
  std::vector<std::pair<size_t, uint64_t>> by_count;
  for (const auto& [hash, count] : counts) by_count.emplace_back(count, hash);
  std::ranges::sort(by_count, std::greater());

  // Frequent words go in first and the table is sparse, so most lookups take one probe.
  slots_.resize(std::bit_ceil(4 * counts.size() + 2));
  shift_ = 64 - std::countr_zero(slots_.size());
  for (const auto& [count, hash] : by_count) {
    const bool kept = count >= min_count && size_ <= limit;
    slots_[slot_of(hash)] = {hash, kept ? static_cast<WordId>(size_++) : kOther};
  }
}

Sentences DomainVocabulary::index(const Lines& lines) const {
  Sentences sentences;
  SplitBuffer buffer;
  for (size_t row = 0; row < lines.size(); ++row) {
    for (const uint64_t hash : splitter_->words(lines[row], buffer)) {
      sentences.push(slots_[slot_of(hash)].id);
    }
    sentences.end_row();
  }
  return sentences;
}

Lines DomainVocabulary::spell(const Lines& lines) const {
  Lines spelled;
  SplitBuffer buffer;
  std::string line;
  for (size_t row = 0; row < lines.size(); ++row) {
    line.clear();
    for (const uint64_t hash : splitter_->words(lines[row], buffer)) {
      const Slot& slot = slots_[slot_of(hash)];
      if (!line.empty()) line += ' ';
      line += slot.id != kOther ? std::to_string(slot.id) : slot.hash != 0 ? "unk" : "unk_o";
    }
    spelled.append(line);
  }
  return spelled;
}

}  // namespace hybrid_mt::selection
