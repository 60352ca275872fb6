#include "lm/components.h"

#include <cmath>
#include <numbers>

#include "common/words.h"

namespace hybrid_mt {

Components::Components(std::span<const NgramModel* const> models) {
  for (const NgramModel* model : models) {
    Component& component = each.emplace_back(Component{*model, {}, {}, 0});
    for (WordId id = 0; id < model->vocabulary().size(); ++id) {
      component.shared_ids.push_back(vocabulary.add(model->vocabulary().word(id)));
    }
  }
  for (Component& component : each) {
    const size_t own_words = component.shared_ids.size();
    component.own_ids.assign(vocabulary.size(), component.model.unknown());
    for (WordId id = 0; id < own_words; ++id) component.own_ids[component.shared_ids[id]] = id;
    component.log10_unknown_share = -std::log10(vocabulary.size() - own_words + 1);
  }
}

std::vector<double> score_known_tokens(const Components& components, const IndexedText& text) {
  const Vocabulary& shared = components.vocabulary;
  const WordId sentence_end = shared.find(kSentenceEnd);
  std::vector<NgramModel::State> states(components.each.size());
  std::vector<double> scores;
  const auto advance = [&](WordId word) {
    for (size_t i = 0; i < states.size(); ++i) {
      const Component& component = components.each[i];
      const WordId own = word == kNoWord ? component.model.unknown() : component.own_ids[word];
      const double score = component.shared_score(own, component.model.score(states[i], own));
      if (word != kNoWord) scores.push_back(score * std::numbers::ln10);
    }
  };
  for (size_t sentence = 0; sentence < text.sentences.size(); ++sentence) {
    for (size_t i = 0; i < states.size(); ++i) states[i] = components.each[i].model.start_state();
    for (const WordId word : text.sentences[sentence]) {
      advance(shared.find(text.vocabulary.word(word)));
    }
    advance(sentence_end);
  }
  return scores;
}

}  // namespace hybrid_mt
