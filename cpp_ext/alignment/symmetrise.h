// Merging the two directions' links (Koehn et al. 2005), with the results of Moses's symal.
#pragma once

#include <span>
#include <vector>

#include "alignment/fast_align.h"
#include "common/corpus.h"

namespace hybrid_mt {

enum class Symmetrisation {
  kIntersection,
  kUnion,
  kGrowDiag,
  kGrowDiagFinal,
  kGrowDiagFinalAnd,
  kForward,
  kReverse,
};

// `forward` has a source position for each target word and `reverse` a target position for each
// source word, or kUnaligned. The links come sorted by target, then source.
std::vector<Link> symmetrise(std::span<const Position> forward, std::span<const Position> reverse,
                             Symmetrisation method);

}  // namespace hybrid_mt
