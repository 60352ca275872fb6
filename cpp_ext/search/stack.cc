#include "search/stack.h"

#include <algorithm>
#include <utility>

namespace hybrid_mt {
namespace {

constexpr float kTwinHandicap = 3;

// Numbers the classes of hypotheses that share a group and a leading part of the state.
class Classes {
 public:
  Classes(size_t capacity, size_t state_size)
      : state_size_(state_size), bits_(std::bit_width(capacity) + 1), slots_(size_t{1} << bits_) {}

  // From 0, in order of first appearance.
  uint32_t number(const Hypothesis& one) {
    for (size_t index = one.hash(0, state_size_) >> (64 - bits_);; ++index) {
      Slot& slot = slots_[index & (slots_.size() - 1)];
      if (!slot.first) slot = {&one, count_++};
      if (one.same_group(*slot.first) &&
          std::equal(one.state, one.state + state_size_, slot.first->state)) {
        return slot.number;
      }
    }
  }

 private:
  struct Slot {
    const Hypothesis* first = nullptr;
    uint32_t number = 0;
  };

  const size_t state_size_;
  const int bits_;
  std::vector<Slot> slots_;
  uint32_t count_ = 0;
};

}  // namespace

void Stack::fill(std::span<Hypothesis* const> candidates, StateLayout layout,
                 Handicapper& handicapper, bool keep_alternatives) {
  const std::vector<Hypothesis*> winners = recombine(candidates, layout.size, keep_alternatives);
  handicapper.assign(winners, kTwinHandicap);
  keep_in_groups(winners, layout.size);
}

std::vector<Hypothesis*> Stack::recombine(std::span<Hypothesis* const> candidates,
                                          size_t state_size, bool keep_alternatives) {
  if (keep_alternatives) alternatives_.reserve(candidates.size());  // Winners point into it.
  std::vector<Hypothesis*> winners;
  winners.reserve(candidates.size());
  Classes classes(candidates.size(), state_size);
  for (Hypothesis* candidate : candidates) {
    const uint32_t number = classes.number(*candidate);
    if (number == winners.size()) {
      winners.push_back(candidate);
      continue;
    }
    Hypothesis*& winner = winners[number];
    const Hypothesis* earlier_losers = winner->alternative;
    if (candidate->score > winner->score) std::swap(candidate, winner);
    if (keep_alternatives) {
      Hypothesis& loser = alternatives_.emplace_back(*candidate);
      loser.state = nullptr;
      loser.alternative = earlier_losers;
      winner->alternative = &loser;
    }
  }
  return winners;
}

void Stack::keep_in_groups(std::span<Hypothesis* const> winners, size_t state_size) {
  struct Entry {
    uint64_t order;  // By group, then best first.
    const Hypothesis* hypothesis;
  };
  std::vector<Entry> entries;
  entries.reserve(winners.size());
  Classes groups(winners.size(), 0);
  for (const Hypothesis* one : winners) {
    entries.push_back({uint64_t{groups.number(*one)} << 32 | ~sortable(one->rank()), one});
  }
  std::ranges::sort(entries, {}, &Entry::order);

  hypotheses_.reserve(entries.size());  // Groups point into it.
  states_.resize(entries.size() * state_size);
  for (const Entry& entry : entries) {
    StateWord* state = states_.data() + hypotheses_.size() * state_size;
    std::copy_n(entry.hypothesis->state, state_size, state);
    Hypothesis& kept = hypotheses_.emplace_back(*entry.hypothesis);
    kept.state = state;
    if (groups_.size() == entry.order >> 32) groups_.emplace_back(&kept, 0);
    groups_.back() = {groups_.back().data(), groups_.back().size() + 1};
  }
}

}  // namespace hybrid_mt
