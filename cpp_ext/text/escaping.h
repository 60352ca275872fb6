// Moses's escapes, plus numeric ones for the white space inside a protected token.
#pragma once

#include <string>

#include "text/unicode.h"

namespace hybrid_mt::text {

// Appends one token to a line of tokens. A line break in it becomes an escaped space.
void append_token(std::string& line, TextView token);

Text unescape(std::string_view token);

// The tokens of a line that is tokenised already, whether or not it was escaped.
std::string escape_again(std::string_view line);

}  // namespace hybrid_mt::text
