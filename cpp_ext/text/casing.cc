#include "text/casing.h"

#include <algorithm>
#include <bit>

#include "common/hash.h"
#include "common/vocabulary.h"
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

// The form that starts the text of a model.
std::string_view first_form(std::string_view text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return {text.begin(), end};
}

bool line_has_form(std::string_view text, std::string_view word) {
  for (;;) {
    const std::string_view form = first_form(text);
    if (form == word) return true;
    if (!text.substr(form.size()).starts_with(' ')) return false;
    text.remove_prefix(form.size() + 1);
  }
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
    : alphabet_(std::move(alphabet)), model_(model) {
  std::vector<Slot> lines;
  for (size_t start = 0; start < model.size();) {
    lines.push_back({hash_bytes(alphabet_->lowercased(first_form(model.substr(start)))), start});
    start = std::min(model.find('\n', start), model.size()) + 1;
  }
  slots_.resize(std::bit_ceil(lines.size() * 3 / 2 + 1));
  for (const Slot& line : lines) slots_[slot_of(line.hash)] = line;
}

size_t Truecaser::slot_of(uint64_t hash) const {
  for (size_t i = hash;; ++i) {
    i &= slots_.size() - 1;
    if (slots_[i].hash == hash || slots_[i].line_start == std::string::npos) return i;
  }
}

std::string Truecaser::truecase(std::string_view line) const {
  return recased(line, [&](std::string_view word, bool first, std::string& result) {
    const std::string lower = alphabet_->lowercased(word);
    const size_t start = slots_[slot_of(hash_bytes(lower))].line_start;
    const std::string_view forms = std::string_view(model_).substr(std::min(start, model_.size()));
    const std::string_view best = first_form(forms);
    const bool keep = best == word || (!first && line_has_form(forms, word)) ||
                      alphabet_->lowercased(best) != lower;
    result += keep ? word : best;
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
