#include "constraints/markup_order.h"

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

bool is_mark(std::string_view word) {
  constexpr std::string_view kMarks[] = {"(",      ")", "&#91;", "&#93;", "{", "}",
                                         "&quot;", "“", "”",     "„",     "«", "»"};
  return std::ranges::find(kMarks, word) != std::end(kMarks);
}

}  // namespace

std::vector<Tie> markup_ties(const std::vector<std::string_view>& escaped_words) {
  std::vector<Tie> ties;
  const std::vector<text::Role> roles = text::roles_of(escaped_words);
  for (size_t i = 0; i < roles.size(); ++i) {
    const bool in_turn =
        roles[i] == text::Role::kPlaceholder && takes_next_argument(escaped_words[i]);
    ties.push_back(text::is_markup(roles[i]) ? kWall : in_turn ? kInTurn : 0);
  }
  return ties;
}

std::vector<uint32_t> markup_walls(const std::vector<std::string_view>& escaped_words) {
  const std::vector<Tie> ties = markup_ties(escaped_words);
  std::vector<uint32_t> positions;
  Tie since_wall = 0;
  for (uint32_t position = 0; position < ties.size(); ++position) {
    const std::string_view word = escaped_words[position];
    const bool is_number = word[0] >= '0' && word[0] <= '9';
    const Tie tie = is_mark(word) ? Tie{kWall} : is_number ? Tie{kInTurn} : ties[position];
    if (position > 0 && since_wall + tie > kInTurn) {
      positions.push_back(position);
      since_wall = 0;
    }
    since_wall = std::max(since_wall, tie);
  }
  return positions;
}

}  // namespace hybrid_mt
