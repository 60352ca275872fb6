#include "constraints/constraints.h"

#include <stdexcept>

namespace hybrid_mt {

void Constraints::check(size_t sentence_length) const {
  bool is_sound = ties.empty() || ties.size() == sentence_length;
  const auto fits = [&](Span span) { return span.begin < span.end && span.end <= sentence_length; };
  uint32_t last_end = 0;
  for (const Span anchor : anchors) {
    is_sound &= fits(anchor) && anchor.begin >= last_end && anchor.size() <= kLongestAnchor;
    last_end = anchor.end;
  }
  last_end = 0;
  for (const auto& [span, term] : terms) {
    is_sound &= fits(span) && span.begin >= last_end && span.size() <= kLongestAnchor &&
                std::ranges::any_of(term->rewrites, [](auto& own) { return own.from.empty(); });
    for (const Span anchor : anchors) is_sound &= !span.overlaps(anchor);
    for (const Zone& zone : zones) is_sound &= zone.span.holds(span) || !zone.span.overlaps(span);
    last_end = span.end;
  }
  for (const Zone& zone : zones) {
    const Span span = zone.span;
    is_sound &= fits(span);
    for (const Span anchor : anchors) is_sound &= span.holds(anchor) || !span.overlaps(anchor);
    for (const Zone& other : zones) {
      is_sound &= span.holds(other.span) || other.span.holds(span) || !span.overlaps(other.span);
    }
  }
  if (!is_sound) throw std::invalid_argument("the constraints contradict each other");
}

}  // namespace hybrid_mt
