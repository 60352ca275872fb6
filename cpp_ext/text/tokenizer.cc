#include "text/tokenizer.h"

#include <algorithm>

#include "text/escaping.h"
#include "text/protected.h"

namespace hybrid_mt::text {
namespace {

// Holds the place of a protected token. It is no Unicode character, so no text contains it.
constexpr char32_t kStandIn = 0x110000;

// The ordinary pieces with plain spaces and no control characters, joined by stand-ins.
Text masked(const std::vector<TextView>& pieces) {
  Text text;
  for (size_t i = 0; i < pieces.size(); i += 2) {
    if (i > 0) text += kStandIn;
    bool after_space = false;
    for (const char32_t c : pieces[i]) {
      const bool space = is_space(c);
      if (space && !after_space && !text.empty()) text += ' ';
      if (!space && !is_control(c)) text += c;
      after_space = space;
    }
  }
  text.erase(text.find_last_not_of(' ') + 1);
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
    result.append(text, copied, i - copied).append(replacement);
    copied = i + 1;
    unused = std::is_null_pointer_v<After> ? i + 1 : i + 2;
  }
  if (copied > 0) text = std::move(result.append(text, copied));
}

std::vector<TextView> words_of(TextView text) {
  std::vector<TextView> words;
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
  const std::vector<TextView> pieces = split_protected(raw);
  Text text = split_symbols(masked(pieces));
  split_commas(text);
  split_apostrophes(text);

  const std::vector<TextView> words = words_of(text);
  std::string tokens;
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
  Text result;
  result.reserve(text.size() + text.size() / 2);
  for (size_t i = 0; i < text.size();) {
    const char32_t c = text[i++];
    if (c == '.' && i < text.size() && text[i] == '.') {
      result += U" .";
      while (i < text.size() && text[i] == '.') result += text[i++];
      result += ' ';
    } else if (alphabet_->has(c, Alphabet::kAlphanumeric) || c == kStandIn ||
               is_one_of(c, U" .'`,-")) {
      result += c;
    } else {
      result.append({' ', c});
      while (i < text.size() && alphabet_->has(text[i], Alphabet::kMark)) result += text[i++];
      result += ' ';
    }
  }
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
