#pragma once

#include "constraints/constraints.h"

namespace hybrid_mt {

// Which source span may be translated next. It never leads into a dead end: the first open word
// of the innermost unfinished zone, or else of the sentence, can always follow.
class SpanOrder {
 public:
  SpanOrder(const Constraints& constraints, uint32_t distortion_limit)
      : constraints_(constraints), distortion_limit_(distortion_limit) {}

  bool allows(const Coverage& coverage, Span next) const;

 private:
  bool may_overtake(const Coverage& coverage, uint32_t skipped_end, Span taken) const;
  bool respects(const Zone& zone, const Coverage& coverage, Span next) const;

  const Constraints& constraints_;
  const uint32_t distortion_limit_;
};

}  // namespace hybrid_mt
