// What the caller asks of one sentence's translation.
#pragma once

#include <memory>
#include <vector>

#include "constraints/term.h"
#include "search/coverage.h"

namespace hybrid_mt {

// Words that share one of these bits keep their order. No word at all crosses a wall.
using Tie = uint8_t;
enum : Tie { kInTurn = 1, kWall = 2, kNumberOrder = 4, kClauseOrder = 8 };

// Words whose translation stays in one piece, with no other word's inside it.
struct Zone {
  Span span;
  bool is_marked = false;  // Its first and last words, such as brackets, stay first and last.
};

struct PlacedTerm {
  Span span;
  std::shared_ptr<const Term> term;
};

struct Constraints {
  static constexpr uint32_t kLongestAnchor = 16;

  std::vector<Span> anchors;  // In order. Each comes out once, word for word, in one piece.
  std::vector<Zone> zones;    // They nest, and none cuts an anchor.
  std::vector<Tie> ties;      // One per word, or none.
  // In order. None overlaps an anchor or is longer than one may be, and no zone cuts one.
  std::vector<PlacedTerm> terms;
  Wordings banned;  // No phrase may hold these.

  // Throws std::invalid_argument where the rules above are broken: the search could not finish.
  void check(size_t sentence_length) const;
};

}  // namespace hybrid_mt
