#include "text/protected.h"

#include <algorithm>
#include <map>

#include "common/words.h"
#include "text/escaping.h"
#include "text/scanner.h"

namespace hybrid_mt::text {
namespace {

constexpr TextView kBlockElements[] = {
    U"blockquote", U"body", U"br", U"center", U"dd",   U"div",  U"dl", U"dt", U"h1", U"h2",
    U"h3",         U"h4",   U"h5", U"h6",     U"head", U"html", U"hr", U"li", U"nl", U"ol",
    U"p",          U"para", U"qt", U"table",  U"td",   U"th",   U"tr", U"ul"};

size_t match(Scanner scanner) {
  switch (scanner.peek()) {
    case '%':
      return match_percent(scanner);
    case '$':
      return match_dollar(scanner);
    case '{':
      return match_braces(scanner);
    case '<':
      return match_tag(scanner);
    case '&':
      return match_entity(scanner);
    default:
      if (is_ascii_alnum(scanner.before_start())) return 0;
      return std::max(match_url(scanner), match_email(scanner));
  }
}

// A test that nearly all prose fails. It has no branches, so that the compiler can vectorise it.
template <class View>
bool may_hold_protected(View text) {
  int found = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    const auto c = text[i - 1], next = text[i];
    found |= (c == '%') | (c == '$') | (c == '{') | (c == '<') | (c == '&') | (c == '@') |
             ((c == ':') & (next != ' ')) | (((c | 0x20) == 'w') & (next == '.'));
  }
  return found;
}

Text element_name(TextView tag) {
  Text name;
  for (const char32_t c : tag.substr(tag[1] == '/' ? 2 : 1)) {
    if (is_space(c) || c == '/' || c == '>') break;
    name += ascii_lower(c);
  }
  return name;
}

}  // namespace

std::vector<TextView> split_protected(TextView line) {
  if (!may_hold_protected(line)) return {line};
  std::vector<TextView> pieces;
  // Matching sees only the text since the last token: in %1%2 the 1 is not a percentage.
  for (size_t position = 0; position < line.size();) {
    if (const size_t length = match(Scanner(line, position))) {
      pieces.push_back(line.substr(0, position));
      pieces.push_back(line.substr(position, length));
      line.remove_prefix(position + length);
      position = 0;
    } else {
      ++position;
    }
  }
  pieces.push_back(line);
  return pieces;
}

std::vector<std::string_view> split_protected_tokens(std::string_view line) {
  std::vector<std::string_view> words, pieces;
  split_words(line, words);
  for (const std::string_view word : words) {
    if (!is_protected(word)) continue;
    const size_t position = word.data() - line.data();
    pieces.push_back(line.substr(0, position));
    pieces.push_back(word);
    line.remove_prefix(position + word.size());
  }
  pieces.push_back(line);
  return pieces;
}

bool is_protected(std::string_view escaped_token) {
  if (!may_hold_protected(escaped_token)) return false;
  const Text token = unescape(escaped_token);
  return match(Scanner(token, 0)) == token.size();
}

std::vector<Role> roles_of(const std::vector<std::string_view>& escaped_tokens) {
  std::vector<Role> roles(escaped_tokens.size(), Role::kWord);
  std::map<Text, std::vector<size_t>> unclosed;
  for (size_t i = 0; i < roles.size(); ++i) {
    if (!is_protected(escaped_tokens[i])) continue;
    const Text token = unescape(escaped_tokens[i]);
    roles[i] = token == U"&nbsp;" ? Role::kSeparator : Role::kPlaceholder;
    if (token[0] != '<' || is_marker(to_utf8(token))) continue;
    const Text name = element_name(token);
    if (std::ranges::count(kBlockElements, TextView(name))) {
      roles[i] = Role::kSeparator;
    } else if (token[1] == '/') {
      roles[i] = Role::kClosingTag;
      if (auto& open = unclosed[name]; !open.empty()) {
        roles[open.back()] = Role::kOpeningTag;
        open.pop_back();
      }
    } else if (!token.ends_with(U"/>")) {
      unclosed[name].push_back(i);
    }
  }
  return roles;
}

}  // namespace hybrid_mt::text
