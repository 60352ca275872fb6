#include "text/tokenizer.h"

#include <algorithm>

#include "text/escaping.h"
#include "text/protected.h"

namespace hybrid_mt::text {
namespace {

// Holds the place of a protected token. It is no Unicode character, so no text contains it.
constexpr char32_t kStandIn = 0x110000;

// True for most lines, and without branches, so that the compiler can vectorise it.
bool has_plain_spaces(TextView text) {
  if (text.empty() || text.front() == ' ' || text.back() <= ' ' || is_space(text.back()))
    return false;
  int unusual = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    const char32_t c = text[i - 1];
    unusual |=
        (c < ' ') | (c == 0x85) | (c == 0xA0) | (c >= 0x1680) | ((c == ' ') & (text[i] == ' '));
  }
  return !unusual;
}

// The ordinary pieces with plain spaces and no control characters, joined by stand-ins.
Text masked(const std::vector<TextView>& pieces, size_t line_length) {
  if (pieces.size() == 1 && has_plain_spaces(pieces[0])) return Text(pieces[0]);
  Text text(line_length, 0);
  char32_t* const start = text.data();
  char32_t* end = start;
  for (size_t i = 0; i < pieces.size(); i += 2) {
    if (i > 0) *end++ = kStandIn;
    bool after_space = false;
    for (const char32_t c : pieces[i]) {
      const bool space = is_space(c);
      if (space ? !after_space && end != start : c > ' ') *end++ = space ? U' ' : c;
      after_space = space;
    }
  }
  while (end != start && end[-1] == ' ') --end;
  text.resize(end - start);
  return text;
}

// Replaces `sign` where its neighbours pass the tests; nullptr tests nothing on that side. As in a
// regular expression, a neighbour that one match has tested cannot be part of the next match,
// which decides the tokens of text such as ",,5" and "rock'n'roll".
template <class Before, class After>
void replace_between(Text& text, Before before, char32_t sign, After after, TextView replacement) {
  Text result;
  size_t copied = 0, unused = 0;
  for (size_t i = text.find(sign); i != Text::npos; i = text.find(sign, std::max(i + 1, unused))) {
    if constexpr (!std::is_null_pointer_v<Before>) {
      if (i <= unused || !before(text[i - 1])) continue;
    }
    if constexpr (!std::is_null_pointer_v<After>) {
      if (i + 1 == text.size() || !after(text[i + 1])) continue;
    }
    if (copied == 0) result.reserve(text.size() + 32);
    result.append(text, copied, i - copied).append(replacement);
    copied = i + 1;
    unused = std::is_null_pointer_v<After> ? i + 1 : i + 2;
  }
  if (copied > 0) text = std::move(result.append(text, copied));
}

std::vector<TextView> words_of(TextView text) {
  std::vector<TextView> words;
  words.reserve(text.size() / 4);
  size_t start = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && text[i] != ' ' && text[i] != kStandIn) continue;
    if (i > start) words.push_back(text.substr(start, i - start));
    if (i < text.size() && text[i] == kStandIn) words.push_back(text.substr(i, 1));
    start = i + 1;
  }
  return words;
}

}  // namespace

Tokenizer::Tokenizer(std::shared_ptr<Alphabet> alphabet, std::string language,
                     const std::vector<std::string>& prefixes,
                     const std::vector<std::string>& number_prefixes)
    : alphabet_(std::move(alphabet)), language_(std::move(language)) {
  for (const std::string& prefix : prefixes) prefixes_.insert(from_utf8(prefix));
  for (const std::string& prefix : number_prefixes) number_prefixes_.insert(from_utf8(prefix));
}

std::string Tokenizer::tokenise(std::string_view line) const {
  const Text raw = from_utf8(line);
  return tokenise_pieces(line, split_protected(raw));
}

std::string Tokenizer::tokenise_unprotected(std::string_view line) const {
  const Text raw = from_utf8(line);
  return tokenise_pieces(line, {raw});
}

std::string Tokenizer::tokenise_pieces(std::string_view line,
                                       const std::vector<TextView>& pieces) const {
  Text text = split_symbols(masked(pieces, line.size()));
  if (line.find(',') != line.npos) split_commas(text);
  if (line.find('\'') != line.npos) split_apostrophes(text);

  const std::vector<TextView> words = words_of(text);
  std::string tokens;
  tokens.reserve(line.size() + line.size() / 2);
  size_t next_protected = 1;
  for (size_t i = 0; i < words.size(); ++i) {
    const TextView word = words[i], next = i + 1 < words.size() ? words[i + 1] : TextView();
    const TextView stem = word.substr(0, word.size() - 1);
    if (word[0] == kStandIn) {
      append_token(tokens, pieces[next_protected]);
      next_protected += 2;
    } else if (next.empty() && word.ends_with(U".'")) {
      for (const TextView token : {stem.substr(0, stem.size() - 1), {U"."}, {U"'"}}) {
        append_token(tokens, token);
      }
    } else if (word.ends_with('.') && !word.ends_with(U"..") && !keeps_full_stop(stem, next)) {
      append_token(tokens, stem);
      append_token(tokens, U".");
    } else {
      append_token(tokens, word);
    }
  }
  return tokens;
}

// Puts spaces around each symbol, with its marks, and around each run of dots.
Text Tokenizer::split_symbols(TextView text) const {
  const Alphabet& alphabet = *alphabet_;
  Text result;
  result.reserve(text.size() + text.size() / 2);
  size_t copied = 0;
  for (size_t i = 0; i < text.size();) {
    const size_t start = i;
    const char32_t c = text[i++];
    if (c == kStandIn || (alphabet.has(c, Alphabet::kAlphanumeric) + (c == ' ')) > 0) continue;
    if (c == '.' && i < text.size() && text[i] == '.') {
      while (i < text.size() && text[i] == '.') ++i;
    } else if (is_one_of(c, U".'`,-")) {
      continue;
    } else {
      while (i < text.size() && alphabet.has(text[i], Alphabet::kMark)) ++i;
    }
    result.append(text.substr(copied, start - copied)).push_back(' ');
    result.append(text.substr(start, i - start)).push_back(' ');
    copied = i;
  }
  result.append(text.substr(copied));
  return result;
}

void Tokenizer::split_commas(Text& text) const {
  const auto not_number = [&](char32_t c) { return !alphabet_->has(c, Alphabet::kNumber); };
  replace_between(text, not_number, ',', nullptr, U" , ");
  replace_between(text, nullptr, ',', not_number, U" , ");
  if (text.size() > 1 && text.back() == ',' && !not_number(text[text.size() - 2])) {
    text.insert(text.size() - 1, 1, ' ').push_back(' ');
  }
}

void Tokenizer::split_apostrophes(Text& text) const {
  const auto letter = [&](char32_t c) {
    return c == kStandIn || alphabet_->has(c, Alphabet::kLetter);
  };
  const auto number = [&](char32_t c) { return alphabet_->has(c, Alphabet::kNumber); };
  const auto other = [&](char32_t c) { return !letter(c); };
  const bool english = language_ == "en";
  if (!english && language_ != "fr" && language_ != "it") {
    return replace_between(text, nullptr, '\'', nullptr, U" ' ");
  }
  const auto opens_quote = [&](char32_t c) { return other(c) && !(english && number(c)); };
  replace_between(text, other, '\'', other, U" ' ");
  replace_between(text, opens_quote, '\'', letter, U" ' ");
  replace_between(text, letter, '\'', other, U" ' ");
  replace_between(text, letter, '\'', letter, english ? U" '" : U"' ");
  if (english) replace_between(text, number, '\'', [](char32_t c) { return c == 's'; }, U" '");
}

bool Tokenizer::keeps_full_stop(TextView stem, TextView next_word) const {
  const auto letter = [&](char32_t c) { return alphabet_->has(c, Alphabet::kLetter); };
  if (is_one_of('.', stem) && std::ranges::any_of(stem, letter)) return true;
  const char32_t next = next_word.empty() ? 0 : next_word[0];
  if (alphabet_->has(next, Alphabet::kLowerCase)) return true;
  return number_prefixes_.contains(stem) ? is_digit(next) : prefixes_.contains(stem);
}

}  // namespace hybrid_mt::text
