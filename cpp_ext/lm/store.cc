#include "lm/store.h"

#include <algorithm>

#include "common/error.h"
#include "common/words.h"
#include "lm/automaton.h"

namespace hybrid_mt {
namespace {

using namespace automaton;

constexpr size_t kChunk = 1 << 14;

// Adds one level at a time. The levels so far are a working model, which tells each new n-gram
// where its suffix leads, whatever pruning has removed.
class Builder {
 public:
  explicit Builder(const NgramList& list) : list_(list) {
    size_t ngrams = 0;
    for (const auto& level : list.levels) ngrams += level.size();
    if (ngrams > UINT32_MAX / 2) throw InputError("a language model holds at most 2^31 n-grams");
    home_slots_ = (ngrams - list.levels[0].size()) * 3 / 2;
    arcs_.reserve(home_slots_ + kChunk);
    arcs_.resize(home_slots_ + 1);
  }

  void add_level(size_t level, size_t threads, const Progress& progress) {
    const std::vector<Ngram>& ngrams = list_.levels[level];
    const std::vector<Step> backed_off = back_off(level, threads, progress);
    const std::vector<bool> extended = find_extended(level);
    std::vector<State> states(ngrams.size(), kEmpty);
    for (size_t i = 0; i < ngrams.size(); ++i) {
      const Ngram& ngram = ngrams[i];
      Step step = backed_off[i];
      if (ngram.probability != kUnlisted) step.probability = ngram.probability;
      if (level + 1 < list_.levels.size() && (extended[i] || ngram.backoff != 0)) {
        contexts_.push_back({0, ngram.backoff, step.next});
        states[i] = step.next = contexts_.size() - 1;
      }
      if (level == 0) {
        unigrams_.push_back(step);
      } else {
        insert({states_[ngram.context], ngram.word, step});
      }
    }
    states_ = std::move(states);
  }

  void write(const std::string& path) const {
    const Settings settings[] = {{static_cast<uint32_t>(list_.levels.size()),
                                  unigrams_[list_.vocabulary.find(kSentenceStart)].next,
                                  home_slots_}};
    BinaryWriter writer(kFormat);
    writer.add("settings", settings);
    list_.vocabulary.save(writer, "words");
    writer.add("unigrams", unigrams_);
    writer.add("contexts", contexts_);
    writer.add("arcs", arcs_);
    writer.write(path);
  }

 private:
  // What each n-gram's last word would get if the n-gram were absent.
  std::vector<Step> back_off(size_t level, size_t threads, const Progress& progress) const {
    const std::vector<Ngram>& ngrams = list_.levels[level];
    std::vector<Step> steps(ngrams.size(), {0, kEmpty});
    if (level == 0) return steps;
    const Tables tables{unigrams_, contexts_, arcs_, home_slots_};
    const auto task = [&](size_t chunk) {
      for (size_t i = chunk * kChunk; i < std::min(ngrams.size(), (chunk + 1) * kChunk); ++i) {
        steps[i] = tables.follow(states_[ngrams[i].context], ngrams[i].word);
      }
    };
    parallel_for((ngrams.size() + kChunk - 1) / kChunk, threads, task, progress);
    return steps;
  }

  std::vector<bool> find_extended(size_t level) const {
    std::vector<bool> extended(list_.levels[level].size());
    if (level + 1 < list_.levels.size()) {
      for (const Ngram& longer : list_.levels[level + 1]) extended[longer.context] = true;
    }
    return extended;
  }

  void insert(const Arc& arc) {
    contexts_[arc.context].followers |= follower_bit(arc.word);
    size_t slot = home_slot(arc.context, arc.word, home_slots_);
    while (arcs_[slot].context != kEmpty) ++slot;
    arcs_[slot] = arc;
    if (slot + 1 == arcs_.size()) arcs_.emplace_back();
  }

  const NgramList& list_;
  uint32_t home_slots_;
  std::vector<Step> unigrams_;
  std::vector<Context> contexts_{{0, 0, kEmpty}};
  std::vector<Arc> arcs_;
  std::vector<State> states_;  // Of the n-grams of the level added last.
};

}  // namespace

void store_ngram_model(const NgramList& list, const std::string& path, size_t threads,
                       const Progress& progress) {
  Builder builder(list);
  const double order = list.levels.size();
  for (size_t level = 0; level < list.levels.size(); ++level) {
    builder.add_level(level, threads, part_of(progress, level / order, (level + 1) / order));
  }
  builder.write(path);
}

}  // namespace hybrid_mt
