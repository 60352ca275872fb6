#pragma once

#include <deque>

#include "search/scorers.h"

namespace hybrid_mt {

// Makes one sentence's options use its terms. It owns the phrases that it makes.
class TermOptions {
 public:
  TermOptions(const Sentence& sentence, const Constraints& constraints, size_t score_count,
              Scorers& scorers)
      : sentence_(sentence),
        constraints_(constraints),
        score_count_(score_count),
        scorers_(scorers) {}

  uint32_t longest_term() const;
  bool cuts_term(Span span) const;
  bool is_banned(const PhraseEntry& entry);

  // The options from `first` on are those of the span. One that lacks a term gets it in place of
  // the usual translation, and so keeps what it knows of the words around it. Failing that, it
  // goes.
  void rewrite(Span span, std::vector<Option>& options, size_t first);

  // If the span is a term's, each form becomes an option too, with the scores of `model`.
  void add_forms(Span span, const PhraseEntry& model, std::vector<Option>& options, size_t first);

 private:
  struct Phrase {
    std::vector<WordId> target;
    std::vector<PhraseLink> links;
    std::vector<float> scores;
  };

  void spell(const PhraseEntry& entry);
  void add_with_term(const Option& option, const PlacedTerm& placed, std::vector<Option>& options,
                     size_t first);
  Option rewritten(const Option& option, Span term, Span replaced, const Rewrite& rewrite);
  Option made_from(const Option& option, Phrase phrase, float score);

  const Sentence& sentence_;
  const Constraints& constraints_;
  const size_t score_count_;
  Scorers& scorers_;
  std::deque<Phrase> phrases_;
  Words words_;  // Of the phrase at hand.
};

}  // namespace hybrid_mt
