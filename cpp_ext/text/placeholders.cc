#include "text/scanner.h"

namespace hybrid_mt::text {
namespace {

constexpr size_t kLongestName = 200;

bool is_name_character(char32_t c) { return is_ascii_alnum(c) || c == '_'; }

// A length modifier, if any, and one letter. Any letter will do, as strftime uses nearly all.
bool is_conversion(TextView letters) {
  if (letters.size() == 1) return true;
  const TextView modifier = letters.substr(0, letters.size() - 1);
  return is_one_of(letters.back(), U"diouxXeEfgGcsn") &&
         (modifier == U"ll" || modifier == U"hh" ||
          (modifier.size() == 1 && is_one_of(modifier[0], U"hlLqjzt")));
}

// Takes (name) or 1$.
bool take_argument(Scanner& scanner) {
  Scanner ahead = scanner;
  const auto in_key = [](char32_t c) { return is_name_character(c) || c == '.' || c == '-'; };
  const bool found = ahead.take('(') ? ahead.take_while(in_key, kLongestName) && ahead.take(')')
                                     : ahead.take_while(is_digit, 2) && ahead.take('$');
  if (found) scanner = ahead;
  return found;
}

void take_width(Scanner& scanner) {
  if (scanner.take('*')) {
    take_argument(scanner);
  } else {
    scanner.take_while(is_digit, 4);
  }
}

// The space flag is left out: "% o" is far more often part of "50 % of".
size_t match_printf(Scanner scanner) {
  scanner.take('%');
  const bool has_argument = take_argument(scanner);
  scanner.take_while([](char32_t c) { return is_one_of(c, U"-+#0'"); }, 5);
  take_width(scanner);
  const bool has_precision = scanner.peek() == '.' && !is_ascii_letter(scanner.peek(1));
  if (has_precision && scanner.take('.')) take_width(scanner);
  if (scanner.take('@')) return scanner.length();

  const size_t options = scanner.length();
  if (!scanner.take_while(is_ascii_letter, kLongestName)) return 0;
  const bool accent_follows = scanner.peek() >= 0xDF && scanner.peek() <= 0x24F;
  if (accent_follows && scanner.matched().substr(0, options) == U"%-") return 0;  // 5 %-Hürde
  if (is_conversion(scanner.matched().substr(options))) return scanner.length();
  // Letters that touch a conversion, as in %.1fms or %2lus, stay with it.
  return has_argument || has_precision || is_digit(scanner.matched()[options - 1])
             ? scanner.length()
             : 0;
}

// %PRODUCTNAME, %PATH%, %user, %dpx, %L1
size_t match_named(Scanner scanner) {
  scanner.take('%');
  const bool upper = is_ascii_upper(scanner.peek());
  const bool after_number = is_space(scanner.before_start()) && is_digit(scanner.before_start(2));
  if (after_number && !upper) return 0;  // 50 %ige
  if (!scanner.take_while(is_ascii_letter)) return 0;
  while (is_digit(scanner.peek()) || (scanner.peek() == '_' && is_ascii_alnum(scanner.peek(1)))) {
    if (!upper && scanner.length() == 2) break;  // %s_old
    scanner.advance();
    scanner.take_while(is_ascii_alnum);
  }
  if (upper && scanner.length() > 3 && !is_ascii_alnum(scanner.peek(1))) scanner.take('%');
  return scanner.length();
}

size_t match_numbered(Scanner scanner) {
  scanner.take('%');
  if (!scanner.take_while(is_digit, 2) || is_digit(scanner.peek())) return 0;
  const bool decimal = is_one_of(scanner.peek(), U".,") && is_digit(scanner.peek(1));
  return decimal ? 0 : scanner.length();
}

}  // namespace

size_t match_percent(Scanner scanner) {
  if (scanner.peek(1) == '%') return 2;
  if (scanner.peek(1) == '{') return match_braces(scanner);
  if (is_digit(scanner.before_start())) return 0;  // 100%ig
  const size_t printf_length = match_printf(scanner), named_length = match_named(scanner);
  if (printf_length == 0 && named_length == 0) return match_numbered(scanner);
  return printf_length > named_length ? printf_length : named_length;
}

// ${x}, $(ARG1), $[name], $name, $name$. Money is left alone: $1, 5$US, $AUD.
size_t match_dollar(Scanner scanner) {
  if (scanner.peek(1) == '{') return match_braces(scanner);
  if (is_digit(scanner.before_start())) return 0;
  scanner.take('$');
  const char32_t closer = scanner.take('(') ? ')' : scanner.take('[') ? ']' : 0;
  if (is_digit(scanner.peek())) return 0;
  const size_t capitals = scanner.take_while(is_ascii_upper);
  const size_t rest = scanner.take_while(is_name_character);
  if (closer) return capitals + rest > 0 && scanner.take(closer) ? scanner.length() : 0;
  if (rest == 0 && capitals <= 3) return 0;
  if (!is_name_character(scanner.peek(1)) && scanner.peek(1) != '{') scanner.take('$');
  return scanner.length();
}

size_t match_braces(Scanner scanner) {
  if (scanner.peek() != '{') scanner.advance();  // The $ or % in front.
  scanner.take('{');
  const auto inside = [](char32_t c) { return c != '{' && c != '}' && !is_control(c); };
  if (scanner.take('{')) {  // {{ any expression }}
    const bool triple = scanner.take('{');
    scanner.take_while(inside, kLongestName);
    return scanner.take(triple ? U"}}}" : U"}}") ? scanner.length() : 0;
  }
  if (scanner.peek() == '%' && is_one_of(scanner.peek(1), U" -")) {  // {% statement %}
    scanner.take_while(inside, kLongestName);
    return scanner.matched().ends_with('%') && scanner.take('}') ? scanner.length() : 0;
  }
  // A single pair of braces around several words is prose.
  const bool padded = scanner.take(U" $");
  if (!is_name_character(scanner.peek()) && !is_one_of(scanner.peek(), U"}:!$")) return 0;
  scanner.take_while([&](char32_t c) { return inside(c) && c > ' ' && c < 0x7F; }, kLongestName);
  if (padded) scanner.take(' ');
  return scanner.take('}') ? scanner.length() : 0;
}

}  // namespace hybrid_mt::text
