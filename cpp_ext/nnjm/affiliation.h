#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/corpus.h"

namespace hybrid_mt {

// The source position on which each target word's window is centred: its middle link (the left one
// of two), or else that of the nearest linked word, looking right first. With no links at all it
// is the middle source word. Links come in any order, and must lie within the lengths.
void affiliate(std::span<const Link> links, size_t source_length, size_t target_length,
               std::vector<uint16_t>& positions);

}  // namespace hybrid_mt
