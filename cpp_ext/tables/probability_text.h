#pragma once

#include <cstddef>

namespace hybrid_mt {

inline constexpr size_t kNumberBytes = 24;

// Writes exactly what printf's %g would into a buffer of kNumberBytes, and returns the end. It is
// several times as fast for values below 1.
char* write_probability(char* out, double value);

}  // namespace hybrid_mt
