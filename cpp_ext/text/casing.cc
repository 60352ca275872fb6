#include "text/casing.h"

#include <algorithm>

#include "common/words.h"
#include "text/protected.h"

namespace hybrid_mt::text {
namespace {

bool ends_sentence(std::string_view token) {
  return token == "." || token == ":" || token == "?" || token == "!";
}

bool delays_start(std::string_view token) {
  return token == "(" || token == "&apos;" || token == "&quot;" || token == "&#91;" ||
         token == "&#93;";
}

// Appends each ordinary word through `recase(word, starts_sentence, result)`.
template <class Recase>
std::string recased(std::string_view line, Recase recase) {
  std::vector<std::string_view> tokens;
  split_words(line, tokens);
  const std::vector<Role> roles = roles_of(tokens);
  std::string result;
  result.reserve(line.size());
  bool first = true;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0) result += ' ';
    if (roles[i] == Role::kWord) {
      recase(tokens[i], first, result);
    } else {
      result += tokens[i];
    }
    if (!is_markup(roles[i]) && !delays_start(tokens[i])) first = ends_sentence(tokens[i]);
  }
  return result;
}

// Counts the words that do not start a sentence. Ids are in order of arrival, which breaks ties.
void count_forms(LineReader& lines, Vocabulary& forms, std::vector<size_t>& counts) {
  std::vector<std::string_view> tokens;
  for (std::string_view line; lines.next(line);) {
    split_words(line, tokens);
    const std::vector<Role> roles = roles_of(tokens);
    bool first = true;
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (is_markup(roles[i]) || delays_start(tokens[i])) continue;
      if (!first && roles[i] == Role::kWord) {
        const WordId id = forms.add(tokens[i]);
        counts.resize(forms.size());
        ++counts[id];
      }
      first = !first && ends_sentence(tokens[i]);
    }
  }
}

}  // namespace

std::string learn_casing(const Alphabet& alphabet, LineReader& lines) {
  Vocabulary forms, lowercased;
  std::vector<size_t> counts;
  count_forms(lines, forms, counts);

  std::vector<std::vector<WordId>> forms_by_word;
  const auto cased = [&](char32_t c) { return alphabet.has(c, Alphabet::kCased); };
  for (WordId form = 0; form < forms.size(); ++form) {
    if (std::ranges::none_of(from_utf8(forms.word(form)), cased)) continue;
    const WordId word = lowercased.add(alphabet.lowercased(forms.word(form)));
    forms_by_word.resize(lowercased.size());
    forms_by_word[word].push_back(form);
  }

  std::string model;
  for (std::vector<WordId>& ids : forms_by_word) {
    std::ranges::stable_sort(ids, [&](WordId a, WordId b) { return counts[a] > counts[b]; });
    for (const WordId id : ids) model.append(forms.word(id)).push_back(' ');
    model.back() = '\n';
  }
  return model;
}

Truecaser::Truecaser(std::shared_ptr<Alphabet> alphabet, std::string_view model)
    : alphabet_(std::move(alphabet)) {
  std::vector<std::string_view> forms;
  while (!model.empty()) {
    const std::string_view line = model.substr(0, model.find('\n'));
    model.remove_prefix(std::min(line.size() + 1, model.size()));
    split_words(line, forms);
    if (forms.empty()) continue;
    if (lowercased_.add(alphabet_->lowercased(forms[0])) == best_forms_.size()) {
      best_forms_.emplace_back(forms[0]);
    }
    for (size_t i = 1; i < forms.size(); ++i) other_forms_.add(forms[i]);
  }
}

std::string Truecaser::truecase(std::string_view line) const {
  return recased(line, [&](std::string_view word, bool first, std::string& result) {
    const bool keep = !first && other_forms_.find(word) != kNoWord;
    const WordId id = keep ? kNoWord : lowercased_.find(alphabet_->lowercased(word));
    result += id == kNoWord ? word : std::string_view(best_forms_[id]);
  });
}

std::string lowercase(const Alphabet& alphabet, std::string_view line) {
  return recased(line, [&](std::string_view word, bool, std::string& result) {
    result += alphabet.lowercased(word);
  });
}

std::string detruecase(const Alphabet& alphabet, std::string_view line) {
  return recased(line, [&](std::string_view word, bool first, std::string& result) {
    result += first ? alphabet.capitalised(word) : std::string(word);
  });
}

}  // namespace hybrid_mt::text
