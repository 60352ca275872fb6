#include "text/scanner.h"

namespace hybrid_mt::text {
namespace {

bool is_latin_alnum(char32_t c) {
  return is_ascii_alnum(c) || (c >= 0xC0 && c <= 0x24F && c != U'×' && c != U'÷') ||
         (c >= 0x300 && c <= 0x36F);
}

// From U+2000 on come punctuation, symbols, and scripts that put no space after an address.
bool is_url_character(char32_t c) {
  if (c < 0x7F) return c > ' ' && !is_one_of(c, U"<>\"`|\\");
  return c >= 0xC0 && c < 0x2000 && !is_space(c) && !is_one_of(c, U"،؛؟۔।\u061C");
}

bool take_url_start(Scanner& scanner) {
  if (scanner.take(U"www.") || scanner.take(U"mailto:")) return is_latin_alnum(scanner.peek());
  if (!is_ascii_letter(scanner.peek())) return false;
  scanner.take_while([](char32_t c) { return is_ascii_alnum(c) || c == '+'; }, 20);
  return scanner.take(U"://");
}

}  // namespace

size_t match_url(Scanner scanner) {
  if (is_latin_alnum(scanner.before_start()) || !take_url_start(scanner)) return 0;
  size_t length = 0, open_brackets = 0;
  for (char32_t c; is_url_character(c = scanner.peek());) {
    if (is_one_of(c, U"([{")) ++open_brackets;
    if (is_one_of(c, U")]}") && open_brackets-- == 0) break;
    scanner.advance();
    if (!is_one_of(c, U".,;:!?'*([{")) length = scanner.length();
  }
  return length;
}

size_t match_email(Scanner scanner) {
  if (is_latin_alnum(scanner.before_start()) || !is_latin_alnum(scanner.peek())) return 0;
  scanner.take_while([](char32_t c) { return is_latin_alnum(c) || is_one_of(c, U"._+-"); }, 64);
  if (!scanner.take('@')) return 0;
  size_t length = 0;
  for (size_t labels = 0; labels < 16; ++labels) {
    // The address can end after the letters of any label but the first: a@b.org-Konto.
    const size_t letters = scanner.take_while(is_ascii_letter, 63);
    if (labels > 0 && letters >= 2 && !is_latin_alnum(scanner.peek())) length = scanner.length();
    const size_t rest =
        scanner.take_while([](char32_t c) { return is_latin_alnum(c) || c == '-'; }, 63);
    if (letters + rest == 0 || !scanner.take('.')) break;
  }
  return length;
}

}  // namespace hybrid_mt::text
