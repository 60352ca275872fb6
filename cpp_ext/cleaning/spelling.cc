#include "cleaning/spelling.h"

#include "text/unicode.h"

namespace hybrid_mt::cleaning {
namespace {

using text::TextView;

// What Windows-1252 has from 0x80 to 0x9F.
constexpr TextView kWindowsOnly = U"€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ";
// These may follow a word that ends in a capital with an accent, as in “IRMÃ”.
constexpr TextView kAfterWords = U"\u00A0\u00AD…‘’“”–—«»‹›";

bool continues(char32_t c) { return (c >= 0x80 && c <= 0xBF) || text::is_one_of(c, kWindowsOnly); }

// The length of the misread character that starts here, or 0.
size_t misread_length(TextView rest) {
  if (rest.empty() || rest[0] < 0xC2 || rest[0] > 0xF4) return 0;
  const size_t length = rest[0] < 0xE0 ? 2 : rest[0] < 0xF0 ? 3 : 4;
  for (size_t i = 1; i < length; ++i) {
    if (i >= rest.size() || !continues(rest[i])) return 0;
  }
  return length;
}

// Honest text has some of these sequences, as „groß“ has. It never has two in a row.
bool is_surely_misread(TextView line, size_t at) {
  const TextView rest = line.substr(at);
  const size_t length = misread_length(rest);
  if (length == 0) return false;
  if (misread_length(rest.substr(length))) return true;
  if (rest[0] == U'â') return !text::is_one_of(rest[1], kAfterWords);
  if (rest[0] > U'Å') return length == 4;
  const bool ends_capitals = at > 0 && text::is_ascii_upper(line[at - 1]);
  const bool is_czech = rest[0] >= U'Ä' && text::is_one_of(rest[1], U"ŠšŽž");
  return !is_czech && !(ends_capitals && text::is_one_of(rest[1], kAfterWords));
}

}  // namespace

bool is_garbled(std::string_view bytes) {
  // Nearly every line is settled here: garbled text has two such characters in a row.
  bool is_suspect = false, was_wide = false;
  for (const char *next = bytes.data(), *end = next + bytes.size(); next < end;) {
    const char32_t c = text::read_utf8(next);
    if (c == 0xFFFD || (c >= 0x80 && c < 0xA0)) return true;
    is_suspect |= was_wide && c >= 0x80;
    was_wide = c >= 0xC2 && c <= 0xF4;
  }
  if (!is_suspect) return false;
  const text::Text line = text::from_utf8(bytes);
  for (size_t at = 0; at < line.size(); ++at) {
    if (is_surely_misread(line, at)) return true;
  }
  return false;
}

uint32_t ornament(std::string_view line) {
  constexpr uint32_t kForCapitals = 1000;
  uint32_t characters = 0, capitals = 0, small = 0;
  for (const char *next = line.data(), *end = next + line.size(); next < end; ++characters) {
    const char32_t c = text::read_utf8(next);
    // Latin, Greek and Cyrillic.
    capitals += text::is_ascii_upper(c) || (c >= 0x391 && c <= 0x3A9) || (c >= 0x410 && c < 0x430);
    small += (c >= 'a' && c <= 'z') || (c >= 0x3B1 && c <= 0x3C9) || (c >= 0x430 && c < 0x450);
  }
  return characters + (capitals > 0 && small == 0 ? kForCapitals : 0);
}

}  // namespace hybrid_mt::cleaning
