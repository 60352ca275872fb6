#pragma once

#include <string_view>

namespace hybrid_mt {

// Reads the whole field as std::from_chars does, whatever the locale. It refuses a leading plus
// sign or space, hexadecimal, and a number that would round to zero or to infinity.
bool parse_decimal(std::string_view field, double& value);

}  // namespace hybrid_mt
