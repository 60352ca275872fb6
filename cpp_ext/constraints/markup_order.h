// The order of markup in text that is known only as tokens: a dev set, or what Moses is given.
#pragma once

#include <string_view>

#include "constraints/constraints.h"

namespace hybrid_mt {

// A tag is a wall, and placeholders such as %s and {} take their arguments in turn.
std::vector<Tie> markup_ties(const std::vector<std::string_view>& escaped_words);

// For a decoder that knows only walls: the words before which they keep that order, and that of
// the numbers, and keep other words out of brackets and quotes.
std::vector<uint32_t> markup_walls(const std::vector<std::string_view>& escaped_words);

}  // namespace hybrid_mt
