#pragma once

#include "constraints/term_options.h"
#include "search/table_limit.h"

namespace hybrid_mt {

// A sentence's translation options by source span. Every anchor and term, and every other word, has
// at least one of its own.
class OptionChart {
 public:
  OptionChart(const Sentence& sentence, const PhraseTable& table, uint32_t max_phrase_length,
              TableLimit& limit, OptionFilter& filter, TermOptions& terms, Scorers& scorers);
  OptionChart(const OptionChart&) = delete;

  uint32_t sentence_length() const { return copies_.size(); }
  uint32_t max_phrase_length() const { return max_length_; }

  // Best estimate first. The span lies in the sentence and is no longer than max_phrase_length().
  std::span<const Option> operator[](Span span) const {
    const size_t cell = span.begin * max_length_ + span.size() - 1;
    return {options_.data() + starts_[cell], starts_[cell + 1] - starts_[cell]};
  }

 private:
  void add_offered(Option option, size_t first, Scorers& scorers);
  void add_copy(Span span, bool is_unknown, Scorers& scorers);

  const uint32_t max_length_;
  std::vector<WordId> copies_;
  std::vector<PhraseLink> copy_links_;
  std::vector<Option> options_;
  std::vector<size_t> starts_{0};
};

}  // namespace hybrid_mt
