// Placeholders, addresses, tags and character references: tokens that nothing splits or changes.
#pragma once

#include <string>
#include <vector>

#include "text/unicode.h"

namespace hybrid_mt::text {

// Cuts raw text into ordinary pieces, at even positions, and the protected tokens between them.
std::vector<TextView> split_protected(TextView line);

// The same for a line that is tokenised already. The pieces stay as they were spelled.
std::vector<std::string_view> split_protected_tokens(std::string_view line);

bool is_protected(std::string_view escaped_token);

// The part that a token plays in its line, which decides the casing and spacing around it.
enum class Role {
  kWord,
  kPlaceholder,  // Protected, and stands for a word: %s, an address, a lone <file>.
  kOpeningTag,
  kClosingTag,
  kSeparator,  // Markup that parts words by itself: <br/>, <p>, &nbsp;.
};

inline bool is_markup(Role role) { return role != Role::kWord && role != Role::kPlaceholder; }

std::vector<Role> roles_of(const std::vector<std::string_view>& escaped_tokens);

}  // namespace hybrid_mt::text
