#include "lm/sentence_score.h"

#include "common/words.h"

namespace hybrid_mt {

SentenceScore score_sentence(const NgramModel& model, std::string_view sentence) {
  std::vector<std::string_view> words;
  split_words(sentence, words);
  SentenceScore score{.tokens = words.size() + 1};
  NgramModel::State state = model.start_state();
  std::string buffer;
  for (const auto word : words) {
    const WordId id = model.index(ordinary_word(word, buffer));
    score.unknown += id == model.unknown();
    score.log10_probability += model.score(state, id);
  }
  score.log10_probability += model.score(state, model.sentence_end());
  return score;
}

}  // namespace hybrid_mt
