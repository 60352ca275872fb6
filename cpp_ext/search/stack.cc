#include "search/stack.h"

#include <algorithm>
#include <utility>

#include "common/hash.h"

namespace hybrid_mt {
namespace {

std::pair<uint64_t, uint32_t> group_key(const Hypothesis& hypothesis) {
  return {hypothesis.coverage.window(), last_end(hypothesis)};
}

// Finds the first hypothesis seen that shares another's group and a part of its state.
class FirstAlike {
 public:
  FirstAlike(size_t capacity, size_t state_begin, size_t state_end)
      : begin_(state_begin), end_(state_end), slots_(std::bit_ceil(3 * capacity)) {}

  // Null if there is none yet, for the caller to fill.
  Hypothesis*& operator[](const Hypothesis& wanted) {
    uint64_t hash = wanted.coverage.window() * 64 + last_end(wanted);
    for (size_t i = begin_; i < end_; ++i) hash = hash * 0x100000001B3ULL + wanted.state[i];
    for (size_t slot = hash_combine(hash, 0);; ++slot) {
      Hypothesis*& seen = slots_[slot & (slots_.size() - 1)];
      if (!seen || alike(*seen, wanted)) return seen;
    }
  }

  // How far a hypothesis is behind the first of its like, which it becomes if there is none.
  float lag(Hypothesis& hypothesis) {
    Hypothesis*& first = (*this)[hypothesis];
    if (!first) first = &hypothesis;
    return first->prospect() - hypothesis.prospect();
  }

 private:
  bool alike(const Hypothesis& a, const Hypothesis& b) const {
    return group_key(a) == group_key(b) &&
           std::equal(a.state + begin_, a.state + end_, b.state + begin_);
  }

  const size_t begin_, end_;
  std::vector<Hypothesis*> slots_;
};

}  // namespace

void Stack::fill(std::span<const Hypothesis* const> candidates, StateLayout layout,
                 bool keep_alternatives) {
  // Reserved in full, since hypotheses point into these.
  hypotheses_.reserve(candidates.size());
  states_.resize(candidates.size() * layout.size);
  if (keep_alternatives) alternatives_.reserve(candidates.size());

  FirstAlike winners(candidates.size(), 0, layout.size);
  for (const Hypothesis* candidate : candidates) {
    Hypothesis*& winner = winners[*candidate];
    if (!winner) {
      StateWord* state = states_.data() + hypotheses_.size() * layout.size;
      std::copy_n(candidate->state, layout.size, state);
      winner = &hypotheses_.emplace_back(*candidate);
      winner->state = state;
    } else if (keep_alternatives) {
      Hypothesis& loser = alternatives_.emplace_back(*candidate);
      loser.state = winner->state;
      loser.alternative = std::exchange(winner->alternative, &loser);
    }
  }
  set_handicaps(layout);
  group();
}

// The more two hypotheses have in common, the less likely the worse is to catch up, so its lag
// counts extra when the search chooses what to extend. That leaves room for other word orders.
void Stack::set_handicaps(StateLayout layout) {
  constexpr float kSameGroup = 0.3f, kSameLastWords = 3;
  FirstAlike same_group(hypotheses_.size(), 0, 0);
  FirstAlike same_words(hypotheses_.size(), layout.telling_begin, layout.telling_end);
  for (Hypothesis& hypothesis : hypotheses_) {
    hypothesis.handicap =
        kSameGroup * same_group.lag(hypothesis) + kSameLastWords * same_words.lag(hypothesis);
  }
}

void Stack::group() {
  std::ranges::sort(hypotheses_, [](const Hypothesis& a, const Hypothesis& b) {
    const auto first = group_key(a), second = group_key(b);
    return first != second ? first < second : a.rank() > b.rank();
  });
  for (auto first = hypotheses_.begin(); first != hypotheses_.end();) {
    const auto last = std::find_if(first, hypotheses_.end(), [&](const Hypothesis& other) {
      return group_key(other) != group_key(*first);
    });
    groups_.emplace_back(first, last);
    first = last;
  }
}

}  // namespace hybrid_mt
