// Lexicalised reordering: Moses's msd-bidirectional-fe.
#include "features/features.h"
#include "features/simple_feature.h"

namespace hybrid_mt {
namespace {

enum Orientation { kMonotone, kSwap, kDiscontinuous, kOrientationCount };

// The state: where a next phrase would be monotone or swapped, then the last phrase's score for
// each orientation. What can no longer happen is blanked, so that more hypotheses recombine.
enum StateField { kMonotoneBegin, kSwapEnd, kScores, kStateSize = kScores + 3 };
constexpr StateWord kImpossible = UINT32_MAX;

float score_of(const Option& option, size_t index) {
  return option.entry.reordering.empty() ? 0 : option.entry.reordering[index];
}

class Reordering : public Scorer {
 public:
  void admit(const Option& option, Tally& tally) override {
    tally.expect(kMonotone, score_of(option, kMonotone));
    tally.expect(kOrientationCount + kMonotone, score_of(option, kOrientationCount + kMonotone));
  }

  void start(StateWord* state) override {
    std::fill_n(state, kStateSize, 0);
    state[kSwapEnd] = kImpossible;
  }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    const Span span = step.option.span;
    const size_t orientation = span.begin == before[kMonotoneBegin] ? kMonotone
                               : span.end == before[kSwapEnd]       ? kSwap
                                                                    : kDiscontinuous;
    tally.add(orientation, score_of(step.option, orientation));
    tally.add(kOrientationCount + orientation, std::bit_cast<float>(before[kScores + orientation]));

    const bool may_continue = !step.coverage.covers(span.end);
    const bool may_swap = span.begin > 0 && !step.coverage.covers(span.begin - 1);
    const auto next_score = [&](size_t next, bool possible) {
      const float score = possible ? score_of(step.option, kOrientationCount + next) : 0;
      after[kScores + next] = std::bit_cast<StateWord>(score);
      return score;
    };
    after[kMonotoneBegin] = may_continue ? span.end : kImpossible;
    after[kSwapEnd] = may_swap ? span.begin : kImpossible;
    const float scores[] = {next_score(kMonotone, may_continue), next_score(kSwap, may_swap),
                            next_score(kDiscontinuous, true)};
    if (step.last) return;
    size_t likeliest = kDiscontinuous;
    if (may_swap && scores[kSwap] > scores[likeliest]) likeliest = kSwap;
    if (may_continue && scores[kMonotone] > scores[likeliest]) likeliest = kMonotone;
    tally.expect(kOrientationCount + likeliest, scores[likeliest]);
  }
};

}  // namespace

std::shared_ptr<Feature> lexicalised_reordering() {
  return simple_feature<Reordering>(
      {.value_count = 2 * kOrientationCount, .stage = kOnPush, .state_size = kStateSize});
}

}  // namespace hybrid_mt
