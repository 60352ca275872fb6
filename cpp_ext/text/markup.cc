#include "text/scanner.h"

namespace hybrid_mt::text {
namespace {

bool is_name_character(char32_t c) { return is_ascii_alnum(c) || is_one_of(c, U"_-:."); }

// No part of a tag holds a '<', so no character is scanned for more than one tag.
bool take_value(Scanner& scanner) {
  const char32_t quote = scanner.peek();
  if (quote == '"' || quote == '\'') {
    scanner.advance();
    scanner.take_while([&](char32_t c) { return c != quote && c != '<' && !is_control(c); });
    return scanner.take(quote);
  }
  return scanner.take_while(
      [](char32_t c) { return c > ' ' && !is_space(c) && c != '<' && c != '>'; });
}

}  // namespace

size_t match_tag(Scanner scanner) {
  scanner.take('<');
  const bool closing = scanner.take('/');
  const auto in_name = is_ascii_letter(scanner.peek()) ? is_name_character : is_digit;
  if (!scanner.take_while(in_name)) return 0;

  bool has_value = false, has_bare_word = false;
  scanner.take_while(is_space);
  while (!closing && is_ascii_letter(scanner.peek())) {
    scanner.take_while(is_name_character);
    scanner.take_while(is_space);
    if (!scanner.take('=')) {
      has_bare_word = true;
      continue;
    }
    scanner.take_while(is_space);
    if (!take_value(scanner)) return 0;
    has_value = true;
    scanner.take_while(is_space);
  }
  if (has_bare_word && !has_value) return 0;  // <no file chosen>, a<b and c>d
  if (!closing) scanner.take('/');
  return scanner.take('>') ? scanner.length() : 0;
}

size_t match_entity(Scanner scanner) {
  scanner.take('&');
  const bool named = is_ascii_letter(scanner.peek());
  if (!named && !scanner.take('#')) return 0;
  if (!named && !is_digit(scanner.peek()) && ascii_lower(scanner.peek()) != 'x') return 0;
  const size_t shortest = named ? 2 : 1;  // R&D; is prose.
  const bool whole = scanner.take_while(is_ascii_alnum, 32) >= shortest && scanner.take(';');
  return whole ? scanner.length() : 0;
}

}  // namespace hybrid_mt::text
