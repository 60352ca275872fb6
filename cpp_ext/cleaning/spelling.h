// What shows in a line's characters, before they are folded into words.
#pragma once

#include <cstdint>
#include <string_view>

namespace hybrid_mt::cleaning {

// Whether it has U+FFFD, a C1 control, or UTF-8 that was once read as Windows-1252 or Latin-1.
bool is_garbled(std::string_view line);

// Of several copies of a text, the plainest has the least: it is short, and not all in capitals.
uint32_t ornament(std::string_view line);

}  // namespace hybrid_mt::cleaning
