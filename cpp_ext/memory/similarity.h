#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hybrid_mt {

// Each text's sentence BLEU against the reference, from 0 to 1, with one added to the matches and
// totals of every order above the first (Lin and Och 2004).
std::vector<double> similarities(std::string_view reference, const std::vector<std::string>& texts);

}  // namespace hybrid_mt
