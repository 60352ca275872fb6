#include "search/search.h"

#include "search/cube_pruning.h"
#include "search/future_cost.h"

namespace hybrid_mt {
namespace {

// Calls visit(span) for each span that may follow the hypothesis under Moses's distortion rule.
// The rule keeps the first gap within reach, so every hypothesis can be finished.
template <class Visit>
void for_each_next_span(const Hypothesis& hypothesis, const OptionChart& chart, uint32_t limit,
                        Visit visit) {
  const Coverage& coverage = hypothesis.coverage;
  const uint32_t gap = coverage.first_gap();
  const uint32_t position = hypothesis.position;
  const uint32_t first = std::max(gap, position - std::min(position, limit));
  for (uint32_t begin = first; begin <= position + limit; ++begin) {
    uint32_t furthest = std::min(begin + chart.max_phrase_length(), chart.sentence_length());
    if (begin != gap) furthest = std::min(furthest, gap + limit);
    for (uint32_t end = begin + 1; end <= furthest && !coverage.covers(end - 1); ++end) {
      visit(Span{begin, end});
    }
  }
}

}  // namespace

std::vector<Stack> search(const OptionChart& chart, const SpanOrder& order, Scorers& scorers,
                          const SearchSettings& settings, bool keep_alternatives) {
  const uint32_t length = chart.sentence_length();
  const FutureCost future_cost(chart);
  Handicapper handicapper(scorers.layout());
  CubePruning cube_pruning(scorers, handicapper, settings.pop_limit);
  std::vector<Stack> stacks(length + 1);
  // Cubes wait here for the stack that they lead to, which is at most one phrase ahead.
  std::vector<std::vector<Cube>> waiting(chart.max_phrase_length() + 1);

  std::vector<StateWord> start_state(scorers.layout().size);
  scorers.start(start_state.data());
  Hypothesis start;
  start.state = start_state.data();
  stacks[0].fill(std::array{&start}, scorers.layout(), handicapper, false);

  for (uint32_t covered = 0; covered < length; ++covered) {
    for (const auto group : stacks[covered].groups()) {
      for_each_next_span(group[0], chart, settings.distortion_limit, [&](Span span) {
        if (chart[span].empty() || !order.allows(group[0].coverage, span)) return;
        const Coverage coverage = group[0].coverage.with(span);
        waiting[(covered + span.size()) % waiting.size()].push_back(
            {group, chart[span], coverage, future_cost.after(coverage)});
      });
    }
    std::vector<Cube>& cubes = waiting[(covered + 1) % waiting.size()];
    const bool last = covered + 1 == length;
    stacks[covered + 1].fill(cube_pruning.best_of(cubes, last), scorers.layout(), handicapper,
                             keep_alternatives);
    cubes.clear();
  }
  return stacks;
}

}  // namespace hybrid_mt
