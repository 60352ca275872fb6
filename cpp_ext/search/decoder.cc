#include "search/decoder.h"

#include <numeric>
#include <stdexcept>

#include "common/words.h"
#include "search/n_best.h"
#include "search/search.h"

namespace hybrid_mt {
namespace {

Translation describe(const Derivation& derivation, const Sentence& sentence, Scorers& scorers,
                     std::span<const float> weights) {
  Translation translation;
  uint32_t length = 0;
  for (const Option* option : derivation) {
    const uint32_t begin = length;
    for (const WordId word : option->entry.target) {
      if (length++ > 0) translation.text += ' ';
      translation.text += sentence.target_word(word);
    }
    translation.segments.push_back({option->span.begin, option->span.end, begin, length});
  }
  translation.values = scorers.values_of(derivation);
  translation.score =
      std::inner_product(weights.begin(), weights.end(), translation.values.begin(), 0.0);
  return translation;
}

}  // namespace

Decoder::Decoder(std::shared_ptr<PhraseTable> table, Features features, std::vector<float> weights,
                 SearchSettings settings)
    : table_(std::move(table)),
      features_(std::move(features)),
      weights_(std::move(weights)),
      settings_(settings),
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
                                         const std::vector<MemoryMatch>& matches) {
  Words words;
  split_words(text, words);
  if (words.size() > kMaxSentenceLength) throw std::length_error("split this sentence");
  const Recall recall(words, matches, *table_, settings_.max_phrase_length);
  const Sentence sentence{words, table_->target_vocabulary(), recall};
  Scorers scorers(features_, weights_, sentence);
  if (sentence.words.empty()) return {describe({}, sentence, scorers, weights_)};

  const OptionChart chart(sentence, *table_, settings_.max_phrase_length, table_limit_, scorers);
  const auto markup = settings_.keep_markup_order ? MarkupOrder(sentence.words) : MarkupOrder();
  const std::vector<Stack> stacks = search(chart, markup, scorers, settings_, count > 1);
  std::vector<Translation> translations;
  for (const auto& derivation :
       distinct_n_best(stacks.back(), sentence, std::max<size_t>(count, 1))) {
    translations.push_back(describe(derivation, sentence, scorers, weights_));
  }
  return translations;
}

}  // namespace hybrid_mt
