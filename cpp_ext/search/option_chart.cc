#include "search/option_chart.h"

#include <algorithm>

namespace hybrid_mt {

OptionChart::OptionChart(const Sentence& sentence, const PhraseTable& table,
                         uint32_t max_phrase_length, TableLimit& limit, Scorers& scorers)
    : max_length_(std::clamp<size_t>(
          std::max<size_t>(table.max_source_length(), sentence.recall.longest_phrase()), 1,
          max_phrase_length)) {
  std::vector<WordId> source;
  for (const auto word : sentence.words) {
    copies_.push_back(sentence.copy_of(source.size()));
    source.push_back(table.source_vocabulary().find(word));
  }
  for (uint32_t begin = 0; begin < source.size(); ++begin) {
    for (uint32_t length = 1; length <= max_length_; ++length) {
      const size_t first = options_.size();
      if (begin + length <= source.size()) {
        const uint32_t phrase = table.find(std::span(source).subspan(begin, length));
        if (phrase != PhraseTable::kNoPhrase) {
          limit.append_options(phrase, {begin, begin + length}, scorers, options_);
        }
      }
      for (const RecalledPhrase& phrase : sentence.recall.phrases({begin, begin + length})) {
        add_recalled(phrase, {begin, begin + length}, first, scorers);
      }
      if (length == 1 && options_.size() == first) add_copy(begin, scorers);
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

// It takes the place of the table's option with the same words, among those from `first` on.
void OptionChart::add_recalled(const RecalledPhrase& phrase, Span span, size_t first,
                               Scorers& scorers) {
  Option option{.span = span, .entry = phrase.entry, .recalled = &phrase};
  scorers.score_alone({&option, 1});
  const auto twin = std::find_if(options_.begin() + first, options_.end(), [&](const Option& own) {
    return std::ranges::equal(own.entry.target, phrase.target);
  });
  (twin == options_.end() ? options_.emplace_back() : *twin) = option;
}

void OptionChart::add_copy(uint32_t position, Scorers& scorers) {
  static constexpr PhraseLink kOnlyLink{0, 0};
  Option option;
  option.span = {position, position + 1};
  option.entry.target = {&copies_[position], 1};
  option.entry.links = {&kOnlyLink, 1};
  option.copied = true;
  scorers.score_alone({&option, 1});
  options_.push_back(option);
}

}  // namespace hybrid_mt
