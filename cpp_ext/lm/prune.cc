#include "lm/prune.h"

#include "common/words.h"
#include "lm/backoff_weights.h"

namespace hybrid_mt {
namespace {

// Calls visit(node, length) for each occurrence in the text of an n-gram of two words or more.
template <class Visit>
void for_each_ngram(const NgramModel& model, const IndexedText& text, Visit visit) {
  std::vector<WordId> ids(text.vocabulary.size());
  for (WordId id = 0; id < ids.size(); ++id) ids[id] = model.index(text.vocabulary.word(id));
  const WordId start = model.vocabulary().find(kSentenceStart);
  if (start == kNoWord) throw InputError("the language model has no <s>");
  std::vector<WordId> words;
  for (size_t sentence = 0; sentence < text.sentences.size(); ++sentence) {
    words.assign(1, start);
    for (const WordId word : text.sentences[sentence]) words.push_back(ids[word]);
    words.push_back(model.sentence_end());
    model.prefetch(words);
    for (size_t begin = 0; begin < words.size(); ++begin) {
      NgramModel::State node = automaton::unigram(words[begin]);
      for (size_t length = 2; length <= std::min(model.order(), words.size() - begin); ++length) {
        node = model.extended(node, words[begin + length - 1]);
        if (node == automaton::kEmpty) break;
        visit(node, length);
      }
    }
  }
}

}  // namespace

NgramList without_rare_ngrams(const NgramModel& model, const IndexedText& own,
                              const IndexedText& other, size_t always_kept, size_t threads) {
  // A context occurs wherever its n-gram does, so it is kept with it.
  std::vector<bool> kept(model.node_count()), seen(model.node_count());
  for_each_ngram(model, own, [&](size_t node, size_t) { kept[node] = true; });
  for_each_ngram(model, other, [&](size_t node, size_t length) {
    if (seen[node] || length <= always_kept) kept[node] = true;
    seen[node] = true;
  });
  NgramList list = model.list(&kept);
  set_backoff_weights(list, threads);
  return list;
}

}  // namespace hybrid_mt
