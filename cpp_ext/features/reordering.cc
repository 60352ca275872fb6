// Lexicalised reordering: Moses's msd-bidirectional-fe.
#include "features/features.h"
#include "features/simple_feature.h"

namespace hybrid_mt {
namespace {

constexpr size_t kMonotone = 0, kSwap = 1, kDiscontinuous = 2, kOrientationCount = 3;

// The state: where a next phrase would be monotone or swapped, then the last phrase's score for
// each orientation. What can no longer happen is blanked, so that more hypotheses recombine.
enum StateField { kMonotoneBegin, kSwapEnd, kScores, kStateSize = kScores + 3 };
constexpr StateWord kImpossible = UINT32_MAX;

// Orientations follow no pattern that a processor could predict, so they are picked by arithmetic.
class Reordering : public Scorer {
 public:
  void admit(const Option& option, Tally& tally) override {
    auto& scores = scores_.emplace_back();
    std::ranges::copy(option.entry.reordering, scores.begin());
    tally.expect(kMonotone, scores[kMonotone]);
    tally.expect(kOrientationCount + kMonotone, scores[kOrientationCount + kMonotone]);
  }

  void start(StateWord* state) override {
    std::fill_n(state, kStateSize, 0);
    state[kSwapEnd] = kImpossible;
  }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    const Span span = step.option.span;
    const float* scores = scores_[step.option.index].data();
    const size_t orientation = kDiscontinuous - 2 * (span.begin == before[kMonotoneBegin]) -
                               (span.end == before[kSwapEnd]);
    tally.add(orientation, scores[orientation]);
    tally.add(kOrientationCount + orientation, std::bit_cast<float>(before[kScores + orientation]));

    // All ones where the orientation is still possible.
    const StateWord may_continue = step.coverage.covers(span.end) - StateWord{1};
    const StateWord may_swap = step.coverage.covers(span.begin - (span.begin > 0)) - StateWord{1};
    const float* next = scores + kOrientationCount;
    after[kMonotoneBegin] = span.end | ~may_continue;
    after[kSwapEnd] = span.begin | ~may_swap;
    after[kScores + kMonotone] = std::bit_cast<StateWord>(next[kMonotone]) & may_continue;
    after[kScores + kSwap] = std::bit_cast<StateWord>(next[kSwap]) & may_swap;
    after[kScores + kDiscontinuous] = std::bit_cast<StateWord>(next[kDiscontinuous]);
    if (step.last) return;
    size_t likeliest = kDiscontinuous - (may_swap & (next[kSwap] > next[kDiscontinuous]));
    likeliest *= !(may_continue & (next[kMonotone] > next[likeliest]));
    tally.expect(kOrientationCount + likeliest, next[likeliest]);
  }

 private:
  std::vector<std::array<float, 2 * kOrientationCount>>
      scores_;  // By option index; 0 if it has none.
};

}  // namespace

std::shared_ptr<Feature> lexicalised_reordering() {
  return simple_feature<Reordering>(
      {.value_count = 2 * kOrientationCount, .stage = kOnPush, .state_size = kStateSize});
}

}  // namespace hybrid_mt
