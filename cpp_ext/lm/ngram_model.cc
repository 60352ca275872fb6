#include "lm/ngram_model.h"

#include <algorithm>
#include <utility>

#include "common/words.h"

namespace hybrid_mt {

using automaton::Arc;
using automaton::kEmpty;

NgramModel::NgramModel(const std::string& path)
    : file_(path, automaton::kFormat),
      vocabulary_(file_, "words"),
      settings_(file_.section<automaton::Settings>("settings", 1)[0]),
      tables_{file_.section<automaton::Step>("unigrams", vocabulary_.size()),
              file_.section<automaton::Context>("contexts"), file_.section<Arc>("arcs"),
              settings_.home_slots},
      unknown_(vocabulary_.find(kUnknownWord)),
      sentence_end_(vocabulary_.find(kSentenceEnd)) {
  if (unknown_ == kNoWord || sentence_end_ == kNoWord) file_.damaged("a marker is missing");
  if (settings_.order < 1 || settings_.order > kMaxOrder) file_.damaged("its order is impossible");
  if (settings_.start >= tables_.contexts.size()) fail_on_state();
  if (settings_.home_slots >= tables_.arcs.size() || tables_.arcs.back().context != kEmpty) {
    file_.damaged("its table of n-grams has no end");
  }
}

WordId NgramModel::index(std::string_view word) const {
  const WordId id = vocabulary_.find(word);
  return id == kNoWord || is_marker(word) ? unknown_ : id;
}

NgramList NgramModel::list() const {
  std::vector<Arc> arcs;
  for (WordId word = 0; word < vocabulary_.size(); ++word) {
    arcs.push_back({kEmpty, word, tables_.unigrams[word]});
  }
  std::ranges::copy_if(tables_.arcs, std::back_inserter(arcs),
                       [](const Arc& arc) { return arc.context != kEmpty; });
  std::ranges::sort(arcs, {}, [](const Arc& arc) { return std::pair(arc.context, arc.word); });

  // Shorter n-grams come first, so the first arc into a state is the n-gram that it stands for.
  struct Place {
    uint32_t length = 0;
    uint32_t index = 0;
  };
  std::vector<Place> places(tables_.contexts.size());
  NgramList list{vocabulary_, std::vector<std::vector<Ngram>>(order())};
  for (const Arc& arc : arcs) {
    if (std::max(arc.context, arc.step.next) >= places.size()) fail_on_state();
    const Place context = places[arc.context];
    if ((arc.context != kEmpty && context.length == 0) || context.length >= order() ||
        arc.word >= vocabulary_.size() || !(arc.step.probability < kUnlisted)) {
      file_.damaged("an n-gram is impossible");
    }
    std::vector<Ngram>& level = list.levels[context.length];
    float backoff = 0;
    if (Place& next = places[arc.step.next]; arc.step.next != kEmpty && next.length == 0) {
      next = {context.length + 1, static_cast<uint32_t>(level.size())};
      backoff = tables_.contexts[arc.step.next].backoff;
    }
    level.push_back({context.index, arc.word, arc.step.probability, backoff});
  }
  return list;
}

void NgramModel::fail_on_state() const { file_.damaged("an n-gram leads nowhere"); }

}  // namespace hybrid_mt
