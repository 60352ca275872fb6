#pragma once

#include <cstdint>

#include "common/large_vector.h"

namespace hybrid_mt {

using AlignedFloats = LargeVector<float>;
using AlignedShorts = LargeVector<int16_t>;

}  // namespace hybrid_mt
