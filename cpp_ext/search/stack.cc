#include "search/stack.h"

#include <algorithm>
#include <utility>

#include "common/hash.h"

namespace hybrid_mt {
namespace {

std::pair<uint64_t, uint32_t> group_key(const Hypothesis& hypothesis) {
  return {hypothesis.coverage.window(), last_end(hypothesis)};
}

uint64_t recombination_hash(const Hypothesis& hypothesis, size_t state_size) {
  uint64_t hash = hypothesis.coverage.window() * 64 + last_end(hypothesis);
  for (size_t i = 0; i < state_size; ++i) hash = hash * 0x100000001B3ULL + hypothesis.state[i];
  return hash_combine(hash, 0);
}

bool recombine(const Hypothesis& a, const Hypothesis& b, size_t state_size) {
  return group_key(a) == group_key(b) && std::equal(a.state, a.state + state_size, b.state);
}

}  // namespace

void Stack::fill(std::span<const Hypothesis* const> candidates, size_t state_size, size_t capacity,
                 bool keep_alternatives) {
  // Reserved in full, since hypotheses point into these.
  capacity = std::min(capacity, candidates.size());
  hypotheses_.reserve(capacity);
  states_.resize(capacity * state_size);
  if (keep_alternatives) alternatives_.reserve(candidates.size());

  std::vector<Hypothesis*> slots(std::bit_ceil(4 * capacity));
  const size_t mask = slots.size() - 1;
  for (const Hypothesis* candidate : candidates) {
    if (hypotheses_.size() == capacity && !keep_alternatives) break;
    size_t slot = recombination_hash(*candidate, state_size) & mask;
    while (slots[slot] && !recombine(*slots[slot], *candidate, state_size))
      slot = (slot + 1) & mask;
    if (Hypothesis* winner = slots[slot]) {
      if (!keep_alternatives) continue;
      Hypothesis& loser = alternatives_.emplace_back(*candidate);
      loser.state = winner->state;
      loser.alternative = std::exchange(winner->alternative, &loser);
    } else if (hypotheses_.size() < capacity) {
      StateWord* state = states_.data() + hypotheses_.size() * state_size;
      std::copy_n(candidate->state, state_size, state);
      slots[slot] = &hypotheses_.emplace_back(*candidate);
      slots[slot]->state = state;
    }
  }
  group();
}

void Stack::group() {
  std::ranges::stable_sort(hypotheses_, {}, group_key);
  for (auto first = hypotheses_.begin(); first != hypotheses_.end();) {
    const auto last = std::find_if(first, hypotheses_.end(), [&](const Hypothesis& other) {
      return group_key(other) != group_key(*first);
    });
    groups_.emplace_back(first, last);
    first = last;
  }
}

}  // namespace hybrid_mt
