#include "search/decoder.h"

#include <numeric>
#include <stdexcept>

#include "common/words.h"
#include "constraints/markup_order.h"
#include "search/n_best.h"
#include "search/search.h"

namespace hybrid_mt {
namespace {

Translation describe(const Derivation& derivation, const Sentence& sentence, OptionFilter& filter) {
  Translation translation;
  uint32_t length = 0;
  for (const Option* option : derivation) {
    const uint32_t begin = length;
    for (const WordId word : option->entry.target) {
      if (length++ > 0) translation.text += ' ';
      translation.text += sentence.target_word(word);
    }
    translation.segments.push_back({option->span.begin, option->span.end, begin, length});
    const auto origins = filter.origins(option->span, option->entry);
    translation.origins.insert(translation.origins.end(), origins.begin(), origins.end());
    if (option->is_unknown) translation.unknown.push_back(option->span.begin);
  }
  return translation;
}

}  // namespace

Decoder::Decoder(std::shared_ptr<PhraseTable> table, Features features, std::vector<float> weights,
                 SearchSettings settings, std::shared_ptr<Fidelity> fidelity)
    : table_(std::move(table)),
      features_(std::move(features)),
      weights_(std::move(weights)),
      settings_(settings),
      fidelity_(std::move(fidelity)),
      table_limit_(*table_, settings.table_limit) {
  size_t value_count = 0;
  for (const auto& feature : features_) value_count += feature->shape.value_count;
  if (value_count != weights_.size()) throw std::invalid_argument("one weight per value is needed");
  if (settings.pop_limit == 0 || settings.max_phrase_length == 0 ||
      std::max(settings.distortion_limit, settings.max_phrase_length) > Coverage::kReach) {
    throw std::invalid_argument("a search setting is out of range");
  }
}

std::vector<Translation> Decoder::decode(std::string_view text, size_t count,
                                         const std::vector<MemoryMatch>& matches,
                                         std::optional<Constraints> constraints, bool scored,
                                         const Drafts* drafts) {
  Words words;
  split_words(text, words);
  if (words.size() > kMaxSentenceLength) throw std::length_error("split this sentence");
  if (!constraints) {
    constraints.emplace();
    if (settings_.keep_markup_order) constraints->ties = markup_ties(words);
  } else if (!fidelity_) {
    throw std::invalid_argument("constraints need a decoder that knows its languages");
  }
  constraints->check(words.size());
  // Most sentences have no tie, and the search is quicker if it need not look.
  if (std::ranges::none_of(constraints->ties, std::identity())) constraints->ties.clear();
  const Vocabulary& table_words = table_->target_vocabulary();
  NewWords new_words(table_words, words.size());
  const Recall recall(words, matches, *table_, settings_.max_phrase_length, new_words);
  static const Drafts kNoDrafts;
  const DraftOffer offer(words, drafts ? *drafts : kNoDrafts, *constraints, *table_, new_words);
  const TermWords term_words(*constraints, table_words,
                             table_words.size() + words.size() + new_words.words().size());
  const Sentence sentence{words, table_words, recall, offer, new_words.words(), term_words};
  Scorers scorers(features_, weights_, sentence);
  OptionFilter filter(sentence, fidelity_.get(), *constraints);
  const auto finished = [&](const Derivation& derivation) {
    Translation one = describe(derivation, sentence, filter);
    if (scored) {
      one.values = scorers.values_of(derivation);
      one.score = std::inner_product(weights_.begin(), weights_.end(), one.values.begin(), 0.0);
    }
    return one;
  };
  if (sentence.words.empty()) return {finished({})};

  TermOptions terms(sentence, *constraints, table_->score_count(), scorers);
  const OptionChart chart(sentence, *table_, settings_.max_phrase_length, table_limit_, filter,
                          terms, scorers);
  const SpanOrder order(*constraints, settings_.distortion_limit);
  const std::vector<Stack> stacks = search(chart, order, scorers, settings_, count > 1);
  std::vector<Translation> translations;
  for (const auto& derivation :
       distinct_n_best(stacks.back(), sentence, std::max<size_t>(count, 1))) {
    translations.push_back(finished(derivation));
  }
  // Exact scores may part near ties otherwise than the search did. Its own choice stays first.
  std::ranges::stable_sort(translations.begin() + 1, translations.end(), std::greater(),
                           &Translation::score);
  return translations;
}

}  // namespace hybrid_mt
