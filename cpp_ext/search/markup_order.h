#pragma once

#include <string_view>
#include <vector>

#include "search/coverage.h"

namespace hybrid_mt {

// Keeps reordering from breaking markup. No word crosses a tag, and placeholders that take their
// arguments in turn, such as %s and {}, stay in order. The first gap can always be filled next.
class MarkupOrder {
 public:
  enum Tie : uint8_t { kFree, kInTurn, kWall };
  static std::vector<Tie> ties_of(const std::vector<std::string_view>& escaped_words);

  MarkupOrder() = default;  // Allows everything.
  explicit MarkupOrder(const std::vector<std::string_view>& escaped_words);

  bool allows(const Coverage& coverage, Span next) const;

  // For a decoder that knows only walls: the words before which they keep the same order.
  std::vector<uint32_t> walls() const;

 private:
  std::vector<Tie> ties_;  // Empty if every word is free.
};

}  // namespace hybrid_mt
