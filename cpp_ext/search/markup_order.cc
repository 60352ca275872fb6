#include "search/markup_order.h"

#include "text/protected.h"

namespace hybrid_mt {
namespace {

bool takes_next_argument(std::string_view placeholder) {
  if (placeholder == "{}" || placeholder.starts_with("{:") || placeholder.starts_with("{!"))
    return true;
  const bool names_argument = placeholder.find_first_of("$({") != placeholder.npos;
  // %d and %X convert; %1 and %PRODUCTNAME do not.
  const bool converts =
      placeholder.find_first_of("abcdefghijklmnopqrstuvwxyz@") != placeholder.npos ||
      placeholder.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == placeholder.size() - 1;
  return placeholder.starts_with('%') && converts && !names_argument;
}

}  // namespace

std::vector<MarkupOrder::Tie> MarkupOrder::ties_of(
    const std::vector<std::string_view>& escaped_words) {
  std::vector<Tie> ties;
  const std::vector<text::Role> roles = text::roles_of(escaped_words);
  for (size_t i = 0; i < roles.size(); ++i) {
    const bool in_turn =
        roles[i] == text::Role::kPlaceholder && takes_next_argument(escaped_words[i]);
    ties.push_back(text::is_markup(roles[i]) ? kWall : in_turn ? kInTurn : kFree);
  }
  return ties;
}

MarkupOrder::MarkupOrder(const std::vector<std::string_view>& escaped_words)
    : ties_(ties_of(escaped_words)) {
  if (std::ranges::all_of(ties_, [](Tie tie) { return tie == kFree; })) ties_.clear();
}

std::vector<uint32_t> MarkupOrder::walls() const {
  std::vector<uint32_t> positions;
  Tie since_wall = kFree;
  for (uint32_t position = 0; position < ties_.size(); ++position) {
    const Tie tie = ties_[position];
    if (position > 0 && since_wall + tie > kInTurn) {
      positions.push_back(position);
      since_wall = kFree;
    }
    since_wall = std::max(since_wall, tie);
  }
  return positions;
}

bool MarkupOrder::allows(const Coverage& coverage, Span next) const {
  if (ties_.empty() || next.begin == coverage.first_gap()) return true;
  Tie skipped = kFree;
  for (uint32_t position = coverage.first_gap(); position < next.begin; ++position) {
    if (!coverage.covers(position)) skipped = std::max(skipped, ties_[position]);
  }
  const Tie taken = *std::max_element(ties_.begin() + next.begin, ties_.begin() + next.end);
  return skipped != kWall && taken != kWall && (skipped == kFree || taken == kFree);
}

}  // namespace hybrid_mt
