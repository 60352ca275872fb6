#pragma once

#include "search/hypothesis.h"

namespace hybrid_mt {

// The more two hypotheses have in common, the less likely the worse is to catch up, so its lag
// counts extra when the search chooses between them. That leaves room for other word orders.
class Handicapper {
 public:
  explicit Handicapper(StateLayout layout) : layout_(layout) {}

  // Behind the best of its group a lag always counts a little extra; behind the best that also ends
  // in the same words it counts `twin_factor` times more.
  void assign(std::span<Hypothesis* const> hypotheses, float twin_factor);

 private:
  StateLayout layout_;
  std::vector<float> best_;  // By hash alone: a collision only adds a handicap.
  std::vector<std::array<uint32_t, 2>> slots_;
};

}  // namespace hybrid_mt
