#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace hybrid_mt {

// Source positions from `begin` up to, but not including, `end`.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool holds(uint32_t position) const { return begin <= position && position < end; }
  bool holds(Span other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Span&) const = default;
};

// The translated source words: all before the first gap, and a window of bits from there. The
// distortion limit keeps every covered word inside the window, whatever the sentence's length.
class Coverage {
 public:
  static constexpr uint32_t kReach = 63;

  uint32_t first_gap() const { return first_gap_; }
  uint32_t covered_after_gap() const { return std::popcount(window_); }

  // One past the last covered word.
  uint32_t frontier() const { return first_gap_ + std::bit_width(window_); }

  bool covers(uint32_t position) const {
    const uint32_t offset = std::min(position - first_gap_, kReach);  // That bit is never set.
    return (position < first_gap_) | (window_ >> offset & 1);
  }

  // The span must be uncovered, and end within kReach of the first gap.
  Coverage with(Span span) const {
    const uint64_t bits = window_ | ((uint64_t{1} << span.size()) - 1) << (span.begin - first_gap_);
    const int closed = std::countr_one(bits);
    Coverage next;
    next.window_ = bits >> closed;
    next.first_gap_ = first_gap_ + closed;
    return next;
  }

  // Calls visit(span) for each uncovered stretch before the frontier.
  template <class Visit>
  void for_each_gap(Visit visit) const {
    uint32_t position = first_gap_;
    for (uint64_t bits = window_; bits != 0;) {
      const uint32_t open = std::countr_zero(bits);
      visit(Span{position, position + open});
      const uint32_t length = open + std::countr_one(bits >> open);
      position += length;
      bits >>= length;
    }
  }

  // Tells apart coverages of the same number of words.
  uint64_t window() const { return window_; }

 private:
  uint64_t window_ = 0;
  uint32_t first_gap_ = 0;
};

}  // namespace hybrid_mt
