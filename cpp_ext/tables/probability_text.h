#pragma once

#include <string>

namespace hybrid_mt {

// Appends exactly what append_number() would, several times as fast for values below 1.
void append_probability(std::string& text, double value);

// The same, into a buffer of kNumberBytes. Returns the end.
inline constexpr size_t kNumberBytes = 24;
char* write_probability(char* out, double value);

}  // namespace hybrid_mt
