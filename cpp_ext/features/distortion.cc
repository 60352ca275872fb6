#include <cstdlib>

#include "features/features.h"
#include "features/simple_feature.h"

namespace hybrid_mt {
namespace {

// The state is the end of the last phrase.
class Distortion : public Scorer {
 public:
  explicit Distortion(const Sentence& sentence) : length_(sentence.words.size()) {}

  void start(StateWord* state) override { *state = 0; }

  void extend(const Step& step, const StateWord* before, StateWord* after, Tally& tally) override {
    *after = step.option.span.end;
    tally.add(0, -distance(*before, step.option.span.begin));
    if (!step.last) tally.expect(0, -jumps_left(step.coverage, *after));
  }

 private:
  static int distance(uint32_t from, uint32_t to) { return std::abs(static_cast<int>(from - to)); }

  // A skipped word commits the search to a jump back, and to passing over what it has covered
  // since. Charging that at once keeps hypotheses comparable (Moore and Quirk 2007).
  int jumps_left(const Coverage& coverage, uint32_t position) const {
    uint32_t passed = coverage.covered_after_gap();
    if (coverage.frontier() == length_) {
      uint32_t last_gap_end = 0;
      coverage.for_each_gap([&](Span gap) { last_gap_end = gap.end; });
      passed -= length_ - last_gap_end;
    }
    return distance(position, coverage.first_gap()) + passed;
  }

  const uint32_t length_;
};

}  // namespace

std::shared_ptr<Feature> distortion() {
  return simple_feature<Distortion>({.stage = kOnPush, .state_size = 1});
}

}  // namespace hybrid_mt
