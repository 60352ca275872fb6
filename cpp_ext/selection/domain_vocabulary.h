#pragma once

#include <memory>

#include "common/lines.h"
#include "common/ragged.h"
#include "common/vocabulary.h"
#include "selection/splitter.h"

namespace hybrid_mt::selection {

using Sentences = Ragged<WordId>;

// The words of a domain's sample, numbered from 1 by falling frequency.
class DomainVocabulary {
 public:
  static constexpr WordId kOther = 0;

  DomainVocabulary(std::shared_ptr<const Splitter> splitter, const Lines& sample, size_t min_count,
                   size_t limit);

  size_t size() const { return size_; }  // With kOther.
  Sentences index(const Lines& lines) const;

  // Each word as its number; `unk` if the sample has it but it was pruned, and else `unk_o`.
  Lines spell(const Lines& lines) const;

 private:
  struct Slot {
    uint64_t hash = 0;
    WordId id = kOther;
  };

  size_t slot_of(uint64_t hash) const {
    size_t slot = hash >> shift_;
    // One branch serves both tests. The cast tells Clang that this is meant.
    while (int{slots_[slot].hash != hash} & (slots_[slot].hash != 0)) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  std::shared_ptr<const Splitter> splitter_;
  std::vector<Slot> slots_;
  int shift_;
  size_t size_ = 1;
};

}  // namespace hybrid_mt::selection
