#pragma once

#include <algorithm>
#include <limits>

#include "search/option_chart.h"

namespace hybrid_mt {

// The best estimated score for translating what a hypothesis has left uncovered.
class FutureCost {
 public:
  explicit FutureCost(const OptionChart& chart)
      : length_(chart.sentence_length()), best_((length_ + 1) * (length_ + 1)) {
    for (uint32_t end = 1; end <= length_; ++end) {
      // Gaps are short, except the one that runs to the end of the sentence.
      const uint32_t earliest = end == length_ ? 0 : end - std::min(end, Coverage::kReach);
      for (uint32_t begin = end; begin-- > earliest;) {
        float best = std::numeric_limits<float>::lowest();
        for (uint32_t cut = std::min(end, begin + chart.max_phrase_length()); cut > begin; --cut) {
          const auto options = chart[{begin, cut}];
          if (!options.empty()) best = std::max(best, options[0].estimate() + of({cut, end}));
        }
        best_[begin * (length_ + 1) + end] = best;
      }
    }
  }

  float after(const Coverage& coverage) const {
    float total = of({coverage.frontier(), length_});
    coverage.for_each_gap([&](Span gap) { total += of(gap); });
    return total;
  }

 private:
  float of(Span span) const { return best_[span.begin * (length_ + 1) + span.end]; }

  const uint32_t length_;
  std::vector<float> best_;
};

}  // namespace hybrid_mt
