#include "search/handicap.h"

#include <limits>

namespace hybrid_mt {

void Handicapper::assign(std::span<Hypothesis* const> hypotheses, float twin_factor) {
  constexpr float kGroupFactor = 0.4f;
  const int bits = std::bit_width(hypotheses.size()) + 3;
  best_.assign(size_t{1} << bits, std::numeric_limits<float>::lowest());
  slots_.resize(hypotheses.size());
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    const Hypothesis& one = *hypotheses[i];
    slots_[i] = {
        static_cast<uint32_t>(one.hash(0, 0) >> (64 - bits)),
        static_cast<uint32_t>(one.hash(layout_.telling_begin, layout_.telling_end) >> (64 - bits))};
    for (const uint32_t slot : slots_[i]) best_[slot] = std::max(best_[slot], one.prospect());
  }
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    Hypothesis& one = *hypotheses[i];
    one.handicap = kGroupFactor * (best_[slots_[i][0]] - one.prospect()) +
                   twin_factor * (best_[slots_[i][1]] - one.prospect());
  }
}

}  // namespace hybrid_mt
