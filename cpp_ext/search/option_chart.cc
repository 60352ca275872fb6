#include "search/option_chart.h"

#include <algorithm>

namespace hybrid_mt {

OptionChart::OptionChart(const Sentence& sentence, const PhraseTable& table,
                         uint32_t max_phrase_length, TableLimit& limit, OptionFilter& filter,
                         TermOptions& terms, Scorers& scorers)
    : max_length_(std::max<size_t>(
          std::max(
              {filter.longest_anchor(), terms.longest_term(), sentence.drafts.longest_phrase()}),
          std::min<size_t>(
              std::max<size_t>(table.max_source_length(), sentence.recall.longest_phrase()),
              max_phrase_length))) {
  std::vector<WordId> source;
  for (const auto word : sentence.words) {
    copies_.push_back(sentence.copy_of(source.size()));
    source.push_back(table.source_vocabulary().find(word));
  }
  for (uint8_t at = 0; at < filter.longest_anchor(); ++at) copy_links_.push_back({at, at});

  const auto add_options = [&](Span span, size_t first) {
    const uint32_t phrase = table.find(std::span(source).subspan(span.begin, span.size()));
    if (phrase != PhraseTable::kNoPhrase) {
      limit.append_options(phrase, span, filter, scorers, options_);
    }
    for (const RecalledPhrase& own : sentence.recall.phrases(span)) {
      if (filter.is_faithful(span, own.entry)) add_offered({span, own.entry, &own}, first, scorers);
    }
    for (const DraftedPhrase& own : sentence.drafts.phrases(span)) {
      if (filter.is_faithful(span, own.entry) &&
          (own.in_table || filter.keeps_clauses(span, own.entry))) {
        add_offered({.span = span, .entry = own.entry, .drafted = &own}, first, scorers);
      }
    }
    const auto best =
        std::ranges::max_element(options_.begin() + first, options_.end(), {}, &Option::estimate);
    const PhraseEntry usual = best == options_.end() ? PhraseEntry{} : best->entry;
    const auto misfits = [&](const Option& option) {
      return !filter.fits(span, option.entry) || terms.is_banned(option.entry);
    };
    const auto narrow = [&] {
      terms.rewrite(span, options_, first);
      options_.erase(std::remove_if(options_.begin() + first, options_.end(), misfits),
                     options_.end());
      terms.add_forms(span, usual, options_, first);
    };
    narrow();
    if (options_.size() == first && span.size() == 1 && phrase != PhraseTable::kNoPhrase &&
        terms.is_banned(usual)) {
      // What is allowed may all lie beyond the table limit.
      TableLimit(table, 0).append_options(phrase, span, filter, scorers, options_);
      narrow();
    }
    if (options_.size() == first && (span.size() == 1 || filter.is_anchor(span))) {
      add_copy(span, !filter.is_anchor(span), scorers);
    }
  };
  for (uint32_t begin = 0; begin < source.size(); ++begin) {
    for (uint32_t end = begin + 1; end <= begin + max_length_; ++end) {
      const size_t first = options_.size();
      if (end <= source.size() && !filter.cuts_anchor({begin, end}) &&
          !terms.cuts_term({begin, end})) {
        add_options({begin, end}, first);
      }
      for (size_t index = first; index < options_.size(); ++index) {
        options_[index].index = index;
        scorers.admit(options_[index]);
      }
      std::ranges::stable_sort(options_.begin() + first, options_.end(), std::greater(),
                               &Option::estimate);
      starts_.push_back(options_.size());
    }
  }
}

// It takes the place of the option with the same words, among those from `first` on.
void OptionChart::add_offered(Option option, size_t first, Scorers& scorers) {
  const auto twin = std::find_if(options_.begin() + first, options_.end(), [&](const Option& own) {
    return std::ranges::equal(own.entry.target, option.entry.target);
  });
  if (twin != options_.end() && twin->recalled) option.recalled = twin->recalled;
  scorers.score_alone({&option, 1});
  (twin == options_.end() ? options_.emplace_back() : *twin) = option;
}

void OptionChart::add_copy(Span span, bool is_unknown, Scorers& scorers) {
  Option option;
  option.span = span;
  option.entry.target = {&copies_[span.begin], span.size()};
  option.entry.links = {copy_links_.data(), span.size()};
  option.is_unknown = is_unknown;
  scorers.score_alone({&option, 1});
  options_.push_back(option);
}

}  // namespace hybrid_mt
