#pragma once

#include <string>

#include "text/alphabet.h"

namespace hybrid_mt::text {

// Unescapes tokens and joins them as sacremoses does, with natural spacing around protected ones.
std::string detokenise(const Alphabet& alphabet, std::string_view language, std::string_view line);

}  // namespace hybrid_mt::text
