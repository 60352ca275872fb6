#include "lm/sentence_score.h"

#include "common/words.h"

namespace hybrid_mt {

SentenceScore score_sentence(const NgramModel& model, std::string_view sentence) {
  thread_local std::vector<std::string_view> words;
  thread_local std::vector<WordId> ids;
  split_words(sentence, words);
  ids.clear();
  std::string buffer;
  for (const auto word : words) {
    const WordId id = model.index(ordinary_word(word, buffer));
    if (!ids.empty()) model.prefetch(ids.back(), id);
    ids.push_back(id);
  }
  ids.push_back(model.sentence_end());
  SentenceScore score{.tokens = ids.size()};
  NgramModel::State state = model.start_state();
  for (const WordId id : ids) {
    score.unknown += id == model.unknown();
    score.log10_probability += model.score(state, id);
  }
  return score;
}

}  // namespace hybrid_mt
