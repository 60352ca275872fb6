#include "text/detokenizer.h"

#include <algorithm>
#include <map>
#include <vector>

#include "common/words.h"
#include "text/escaping.h"
#include "text/protected.h"

namespace hybrid_mt::text {
namespace {

// The sides on which a word touches its neighbour.
enum Glue { kNeither = 0, kLeft = 1, kRight = 2, kBoth = 3 };

struct Word {
  Text text;
  bool placeholder = false;
};

bool consists_of(TextView word, TextView set) { return word.find_first_not_of(set) == word.npos; }

// Decides the spaces between the words of one line. It never sees markup.
class Spacing {
 public:
  Spacing(const Alphabet& alphabet, std::string_view language, const std::vector<Word>& words)
      : alphabet_(alphabet), language_(language), words_(words), glue_(words.size()) {
    for (size_t i = 0; i < words.size(); ++i) {
      if (encloses_placeholder(i)) {
        glue_[i + 1] = kBoth;
        i += 2;
      } else {
        glue_[i] = words[i].placeholder ? placeholder_glue(i) : word_glue(i);
        double_quotes_ += word(i).size() == 1 && is_one_of(word(i)[0], U"\"“”„«»");
      }
    }
  }

  bool space_before(size_t i) const {
    if (i == 0 || i >= words_.size()) return false;
    const bool high = word(i).size() == 1 && is_one_of(word(i)[0], U"?!:;\\%");
    if (high && language_ == "fr" && !joins_placeholders(i)) return true;
    return !(glue_[i - 1] & kRight) && !(glue_[i] & kLeft);
  }

 private:
  // Beyond either end of the line there is a blank.
  TextView word(size_t i) const { return i < words_.size() ? TextView(words_[i].text) : U" "; }
  bool is_placeholder(size_t i) const { return i < words_.size() && words_[i].placeholder; }
  bool is_letter(char32_t c) const { return alphabet_.has(c, Alphabet::kLetter); }

  bool encloses_placeholder(size_t i) {
    if (!is_placeholder(i + 1) || word(i).size() != 1 || word(i + 2).size() != 1) return false;
    const Text pair{word(i)[0], word(i + 2)[0]};
    if (pair == U"''") return quotes_[U"'"] % 2 == 0;
    if (pair == U"«»" && language_ == "fr") return false;
    for (const TextView quotes : {U"\"\"", U"“”", U"„“", U"„”", U"”“", U"””", U"«»", U"»«"}) {
      if (pair == quotes) return double_quotes_ % 2 == 0;
    }
    return pair == U"‘’" || pair == U"‚‘" || pair == U"’‘" || pair == U"`'" || pair == U"<>";
  }

  int placeholder_glue(size_t i) const {
    const TextView before = word(i - 1), after = word(i + 1);
    if (word(i) == U"%%") {
      const bool percentage = is_placeholder(i - 1) || is_digit(before.back());
      return percentage && language_ != "fr" ? kLeft : kNeither;
    }
    const bool prefix = before.size() > 1 && before.back() == '-' && is_letter(before[0]);
    const bool suffix = after.size() > 2 && is_one_of(after[0], U"-.") && is_letter(after[1]);
    return (prefix || before == U"#" || joins_placeholders(i - 1) ? kLeft : kNeither) |
           (suffix || after == U"…" || joins_placeholders(i + 1) ? kRight : kNeither);
  }

  // %s/%s and %H:%M, but not "%s: %m".
  bool joins_placeholders(size_t i) const {
    if (!is_placeholder(i - 1) || !is_placeholder(i + 1) || word(i).size() != 1) return false;
    const auto is_figure = [](TextView text) {
      return text[0] == '%' && is_one_of(text.back(), U"diuHIklMS");
    };
    if (word(i) == U":") return is_figure(word(i - 1)) && is_figure(word(i + 1));
    return is_one_of(word(i)[0], U"/_@");
  }

  // The tokenizer splits the typographic apostrophe off both of its neighbours: l ’ eau, it ’ s.
  bool is_apostrophe(size_t i) const {
    if (word(i) != U"’" || !is_letter(word(i - 1).back())) return false;
    if (language_ != "en") return has_elision() && is_letter(word(i + 1)[0]);
    const TextView endings[] = {U"s", U"t", U"d", U"m", U"re", U"ve", U"ll"};
    return std::ranges::count(endings, word(i + 1)) > 0;
  }

  int word_glue(size_t i) {
    const TextView text = word(i);
    if (text == U"@-@" || is_apostrophe(i)) return kBoth;
    if (text == U"”" && quotes_[U"\""] % 2 == 1) {
      ++quotes_[U"\""];
      return kLeft;
    }
    if (consists_of(text, U"।॥۔։።፣፤។៕၊။。、】》")) return kLeft;
    if (consists_of(text, U"【《")) return kRight;
    if (alphabet_.has(text[0], Alphabet::kCjk) && language_ != "ko") {
      return alphabet_.has(word(i - 1).back(), Alphabet::kCjk) ? kLeft : kNeither;
    }
    if (opens(text)) return kRight;
    if (consists_of(text, U",.?!:;\\%}])،؛؟٪")) return kLeft;
    if (language_ == "en" && text.size() > 1 && text[0] == '\'' && is_letter(text[1])) return kLeft;
    if (language_ == "cs" && is_number(text) && is_number(word(i - 2)) &&
        (word(i - 1) == U"." || word(i - 1) == U",")) {
      return kLeft;
    }
    if (elides(text) && (is_letter(word(i + 1)[0]) || is_placeholder(i + 1))) return kRight;
    return consists_of(text, U"'\"„“`") ? quote_glue(i) : kNeither;
  }

  int quote_glue(size_t i) {
    const TextView text = word(i);
    size_t& seen = quotes_[consists_of(text, U"„“") ? U"\"" : text];
    if (language_ == "cs" && (text == U"„" || text == U"“")) seen = text == U"“";
    const bool possessive = language_ == "en" && text == U"'" && word(i - 1).back() == 's';
    if (seen % 2 == 0 && possessive) return kLeft;
    return seen++ % 2 == 0 ? kRight : kLeft;
  }

  bool opens(TextView text) const {
    for (const char32_t c : text) {
      if (!alphabet_.has(c, Alphabet::kCurrency) && !is_one_of(c, U"([{¿¡")) return false;
    }
    return true;
  }

  bool has_elision() const { return language_ == "fr" || language_ == "it" || language_ == "ga"; }

  bool elides(TextView text) const {
    return has_elision() && text.size() > 1 && text.back() == '\'' &&
           is_letter(text[text.size() - 2]);
  }

  static bool is_number(TextView text) { return consists_of(text, U"0123456789"); }

  const Alphabet& alphabet_;
  std::string_view language_;
  const std::vector<Word>& words_;
  std::vector<int> glue_;
  std::map<TextView, size_t> quotes_;
  size_t double_quotes_ = 0;
};

}  // namespace

std::string detokenise(const Alphabet& alphabet, std::string_view language, std::string_view line) {
  std::vector<std::string_view> tokens;
  split_words(line, tokens);
  const std::vector<Role> roles = roles_of(tokens);
  std::vector<Word> words;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_markup(roles[i])) words.push_back({unescape(tokens[i]), roles[i] != Role::kWord});
  }
  const Spacing spacing(alphabet, language, words);

  std::string text;
  for (size_t i = 0, next_word = 0; i < tokens.size(); ++next_word) {
    // The space between two words goes after their closing tags and before their opening ones.
    bool space = spacing.space_before(next_word);
    size_t end = i;
    for (; end < tokens.size() && is_markup(roles[end]); ++end) {
      space &= roles[end] != Role::kSeparator;
    }
    for (; i <= end && i < tokens.size(); ++i) {
      if (space && roles[i] != Role::kClosingTag) {
        text += ' ';
        space = false;
      }
      append_utf8(text, tokens[i] == "@-@" ? U"-" : unescape(tokens[i]));
    }
  }
  return text;
}

}  // namespace hybrid_mt::text
