// The fast_align model (Dyer, Chahuneau and Smith 2013), with a sparse prior and a fitted tension.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/corpus.h"
#include "common/parallel.h"

namespace hybrid_mt {

using Position = uint16_t;
inline constexpr Position kUnaligned = UINT16_MAX;

// Trains on the listed pairs, whose sentences are not empty and have fewer than kUnaligned words.
// Returns, for every token of `predicted`, the position in `given` that explains it best.
// The last pass only picks those links.
std::vector<Position> fast_align(const IndexedText& given, const IndexedText& predicted,
                                 std::span<const uint32_t> pairs, size_t threads,
                                 const Progress& progress = {}, size_t passes = 5);

}  // namespace hybrid_mt
