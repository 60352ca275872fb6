#include "lm/sentence_score.h"

#include "common/words.h"

namespace hybrid_mt {

SentenceScore score_sentence(const NgramModel& model, std::string_view sentence) {
  thread_local std::vector<std::string_view> words;
  thread_local std::vector<WordId> ids;
  split_words(sentence, words);
  ids.clear();
  std::string buffer;
  const bool escaping = may_need_escapes(sentence);
  for (const auto word : words) {
    ids.push_back(model.index(escaping ? ordinary_word(word, buffer) : word));
  }
  ids.push_back(model.sentence_end());
  model.prefetch(ids);
  SentenceScore score{.tokens = ids.size()};
  NgramModel::State state = model.start_state();
  for (const WordId id : ids) {
    score.unknown += id == model.unknown();
    score.log10_probability += model.score(state, id);
  }
  return score;
}

}  // namespace hybrid_mt
