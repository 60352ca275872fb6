#pragma once

#include "memory/table_lookup.h"

namespace hybrid_mt {

// From 0 to 1: the mean length of the longest known phrase around each word, as a share of seven
// words, or of the sentence if that is shorter.
float familiarity(const PhraseTable& table, const Words& sentence);

}  // namespace hybrid_mt
