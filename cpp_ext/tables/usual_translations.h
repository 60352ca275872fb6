#pragma once

#include "tables/phrase_table.h"

namespace hybrid_mt {

// A source phrase's likeliest translations, best first, each with its probability. Unlinked words
// at their edges are left off.
std::vector<std::pair<std::string, float>> usual_translations(const PhraseTable& table,
                                                              std::string_view source,
                                                              size_t count);

}  // namespace hybrid_mt
