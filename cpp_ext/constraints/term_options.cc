#include "constraints/term_options.h"

#include "tables/stand_in_scores.h"

namespace hybrid_mt {
namespace {

constexpr size_t kProbabilities = 4;  // A table's further scores say where a pair came from.
constexpr size_t kLongestArticle = 4;
constexpr size_t kMostOptions = 60;  // Several terms in one phrase multiply their forms.

// Whether one of these target words translates a word of the term.
bool translates(const Option& option, Span target, Span term) {
  return option.span == term || std::ranges::any_of(option.entry.links, [&](PhraseLink link) {
           return target.holds(link.target) && term.holds(option.span.begin + link.source);
         });
}

// Whether the run is the term's translation: it holds no other word's, and leaves none of its own.
bool is_whole_translation(const Option& option, const Words& words, Span run, Span term) {
  for (uint32_t at = 0; at < words.size(); ++at) {
    bool is_own = false, is_others = false;
    for (const PhraseLink link : option.entry.links) {
      if (link.target == at)
        (term.holds(option.span.begin + link.source) ? is_own : is_others) = true;
    }
    const bool is_small = words[at].size() <= kLongestArticle || words[at].ends_with(';');
    if (!is_small && is_own != is_others && is_own != run.holds(at)) return false;
  }
  return translates(option, run, term);
}

void keep_better(const Option& option, std::vector<Option>& options, size_t first) {
  const auto twin = std::find_if(options.begin() + first, options.end(), [&](const Option& own) {
    return std::ranges::equal(own.entry.target, option.entry.target);
  });
  if (twin == options.end()) {
    options.push_back(option);
  } else if (option.score > twin->score) {
    *twin = option;
  }
}

}  // namespace

uint32_t TermOptions::longest_term() const {
  uint32_t longest = 0;
  for (const PlacedTerm& own : constraints_.terms) longest = std::max(longest, own.span.size());
  return longest;
}

bool TermOptions::cuts_term(Span span) const {
  return std::ranges::any_of(constraints_.terms, [&](const PlacedTerm& own) {
    return span.overlaps(own.span) && !span.holds(own.span);
  });
}

bool TermOptions::is_banned(const PhraseEntry& entry) {
  if (constraints_.banned.empty()) return false;
  spell(entry);
  for (size_t at = 0; at < words_.size(); ++at) {
    if (constraints_.banned.length_at(std::span(words_).subspan(at)) > 0) return true;
  }
  return false;
}

void TermOptions::rewrite(Span span, std::vector<Option>& options, size_t first) {
  for (const PlacedTerm& placed : constraints_.terms) {
    if (!span.holds(placed.span)) continue;
    const std::vector<Option> given(options.begin() + first, options.end());
    options.resize(first);
    for (const Option& option : given) add_with_term(option, placed, options, first);
    std::ranges::stable_sort(options.begin() + first, options.end(), std::greater(),
                             &Option::estimate);
    options.resize(std::min(options.size(), first + kMostOptions));
  }
}

void TermOptions::add_forms(Span span, const PhraseEntry& model, std::vector<Option>& options,
                            size_t first) {
  const auto placed = std::ranges::find(constraints_.terms, span, &PlacedTerm::span);
  if (placed == constraints_.terms.end()) return;
  const std::vector<float> stand_in = stand_in_scores(score_count_, span.size(), span.size());
  Option empty{.span = span, .entry = {{}, {}, model.scores, model.reordering, {}}};
  if (model.target.empty()) empty.entry = {{}, {}, stand_in, kStandInReordering, {}};
  for (const Rewrite& rewrite : placed->term->rewrites) {
    if (rewrite.from.empty()) keep_better(rewritten(empty, span, {}, rewrite), options, first);
  }
}

void TermOptions::spell(const PhraseEntry& entry) {
  words_.clear();
  for (const WordId id : entry.target) words_.push_back(sentence_.target_word(id));
}

void TermOptions::add_with_term(const Option& option, const PlacedTerm& placed,
                                std::vector<Option>& options, size_t first) {
  const Term& term = *placed.term;
  spell(option.entry);
  Span replaced;  // The longest usual translation, which has its article.
  bool has_usual = false;
  const auto fits = [&](const Rewrite& rewrite, Span run) {
    return run.end <= words_.size() && run.size() > 0 &&
           std::ranges::equal(rewrite.from, std::span(words_).subspan(run.begin, run.size()));
  };
  for (uint32_t at = 0; at < words_.size(); ++at) {
    const uint32_t length = term.accepted.length_at(std::span(words_).subspan(at));
    if (length > 0 && translates(option, {at, at + length}, placed.span)) {
      return keep_better(option, options, first);
    }
    for (const Rewrite& rewrite : term.rewrites) {
      const Span run{at, at + static_cast<uint32_t>(rewrite.from.size())};
      has_usual |= fits(rewrite, run);
      if (run.size() > replaced.size() && fits(rewrite, run) &&
          is_whole_translation(option, words_, run, placed.span)) {
        replaced = run;
      }
    }
  }
  for (const Rewrite& rewrite : term.rewrites) {
    if (fits(rewrite, replaced) && words_.size() + rewrite.to.size() <= kMaxPhraseLength) {
      keep_better(rewritten(option, placed.span, replaced, rewrite), options, first);
    }
  }
  if (!has_usual && term.exception_score) {
    const auto [target, links] = std::pair(option.entry.target, option.entry.links);
    Phrase same{{target.begin(), target.end()}, {links.begin(), links.end()}, {}};
    keep_better(made_from(option, std::move(same), *term.exception_score), options, first);
  }
}

Option TermOptions::rewritten(const Option& option, Span term, Span replaced,
                              const Rewrite& rewrite) {
  const auto old = option.entry.target;
  const uint32_t form = replaced.begin + rewrite.article_length;
  const uint32_t end = replaced.begin + rewrite.to.size();
  Phrase phrase{{old.begin(), old.begin() + replaced.begin}, {}, {}};
  for (size_t at = 0; at < rewrite.to.size(); ++at) {
    phrase.target.push_back(sentence_.terms.id(rewrite, at));
  }
  phrase.target.insert(phrase.target.end(), old.begin() + replaced.end, old.end());

  const auto link = [&](uint32_t source, uint32_t target) {
    phrase.links.push_back({static_cast<uint8_t>(source), static_cast<uint8_t>(target)});
  };
  for (const PhraseLink own : option.entry.links) {
    if (own.target >= replaced.end) {
      link(own.source, own.target - replaced.end + end);
    } else if (own.target < replaced.begin ||
               (own.target < form && !term.holds(option.span.begin + own.source))) {
      link(own.source, own.target);
    }
  }
  for (uint32_t target = form; target < end; ++target) {
    for (uint32_t at = term.begin; at < term.end; ++at) link(at - option.span.begin, target);
  }
  std::ranges::sort(phrase.links, {},
                    [](PhraseLink own) { return std::pair(own.target, own.source); });
  return made_from(option, std::move(phrase), rewrite.score);
}

Option TermOptions::made_from(const Option& option, Phrase phrase, float score) {
  phrase.scores.assign(option.entry.scores.begin(), option.entry.scores.end());
  for (size_t i = 0; i < std::min(kProbabilities, phrase.scores.size()); ++i) {
    phrase.scores[i] += score;
  }
  const Phrase& own = phrases_.emplace_back(std::move(phrase));
  Option made{.span = option.span,
              .entry = {own.target, own.links, own.scores, option.entry.reordering, {}},
              .recalled = option.recalled,
              .drafted = option.drafted};
  scorers_.score_alone({&made, 1});
  return made;
}

}  // namespace hybrid_mt
