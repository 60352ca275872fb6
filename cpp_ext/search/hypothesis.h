#pragma once

#include "search/feature.h"

namespace hybrid_mt {

// Where the features' states lie in a hypothesis's state.
struct StateLayout {
  size_t size = 0;
  // The part that decides most of what the next step scores: the language models'.
  size_t telling_begin = 0;
  size_t telling_end = 0;
};

// An integer that sorts as the float does: the sign bit flips, and a negative float's other bits.
inline uint32_t sortable(float value) {
  const uint32_t bits = std::bit_cast<uint32_t>(value);
  return bits ^ (static_cast<int32_t>(bits) >> 31 | 0x80000000u);
}

struct Hypothesis {
  const Hypothesis* previous = nullptr;
  const Option* option = nullptr;  // Null for the empty hypothesis.
  StateWord* state = nullptr;
  // The next of the worse hypotheses that recombined into this one. They serve n-best lists.
  const Hypothesis* alternative = nullptr;
  Coverage coverage;
  uint32_t position = 0;  // Where the last phrase ends.
  float score = 0;
  float outlook = 0;   // Future cost, and guesses for the features not asked yet.
  float handicap = 0;  // For resembling a better hypothesis; see Handicapper.

  float prospect() const { return score + outlook; }
  float rank() const { return prospect() - handicap; }

  // Within a stack, a group covers the same words and stops at the same place, and so allows the
  // same next phrases.
  bool same_group(const Hypothesis& other) const {
    return coverage.window() == other.coverage.window() && position == other.position;
  }

  // Of the group and a part of the state. The high bits are the good ones.
  uint64_t hash(size_t state_begin, size_t state_end) const {
    constexpr uint64_t kSpread = 0x9E3779B97F4A7C15ULL;
    uint64_t hash = (coverage.window() * 0x100000001B3ULL + position) * kSpread;
    for (size_t i = state_begin; i < state_end; ++i) hash = (hash + state[i] + 1) * kSpread;
    return hash;
  }
};

}  // namespace hybrid_mt
