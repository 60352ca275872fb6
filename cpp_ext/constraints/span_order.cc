#include "constraints/span_order.h"

namespace hybrid_mt {
namespace {

uint32_t covered_in(const Coverage& coverage, Span span) {
  uint32_t count = 0;
  for (uint32_t at = span.begin; at < std::min(span.end, coverage.frontier()); ++at) {
    count += coverage.covers(at);
  }
  return count;
}

}  // namespace

bool SpanOrder::allows(const Coverage& coverage, Span next) const {
  return may_overtake(coverage, next.begin, next) &&
         std::ranges::all_of(constraints_.zones,
                             [&](const Zone& zone) { return respects(zone, coverage, next); });
}

// Whether `taken` may come before the open words that lie before `skipped_end`.
bool SpanOrder::may_overtake(const Coverage& coverage, uint32_t skipped_end, Span taken) const {
  const std::vector<Tie>& ties = constraints_.ties;
  if (ties.empty() || skipped_end <= coverage.first_gap()) return true;
  Tie skipped = 0, ahead = 0;
  for (uint32_t at = coverage.first_gap(); at < skipped_end; ++at) {
    if (!coverage.covers(at)) skipped |= ties[at];
  }
  for (uint32_t at = taken.begin; at < taken.end; ++at) ahead |= ties[at];
  return !((skipped | ahead) & kWall) && !(skipped & ahead);
}

bool SpanOrder::respects(const Zone& zone, const Coverage& coverage, Span next) const {
  const Span span = zone.span;
  if (span.end <= coverage.first_gap() || next.holds(span)) return true;
  const uint32_t covered = covered_in(coverage, span);
  if (covered == span.size()) return true;
  if (covered > 0 && !span.holds(next.begin)) return false;
  if (!span.overlaps(next)) return true;
  const bool leaves = zone.is_marked ? next.end >= span.end : next.end > span.end;
  if (leaves) return covered == next.begin - span.begin;
  if (covered > 0) return true;
  if (zone.is_marked && next.begin > span.begin) return false;
  // The whole zone will now come before any word that is left behind.
  const uint32_t start = std::min(span.begin, next.begin), gap = coverage.first_gap();
  return start <= gap ||
         (span.end <= gap + distortion_limit_ && may_overtake(coverage, start, span));
}

}  // namespace hybrid_mt
