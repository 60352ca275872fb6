#include "lm/store.h"

#include <algorithm>

#include "common/words.h"
#include "lm/automaton.h"

namespace hybrid_mt {
namespace {

using namespace automaton;

constexpr size_t kChunk = 1 << 14;
constexpr size_t kLookAhead = 8;

// Adds one level at a time. The levels so far are a working model, which tells each new n-gram
// where its suffix leads, whatever pruning has removed.
class Builder {
 public:
  explicit Builder(const NgramList& list)
      : list_(list), home_slots_(home_slots_for(list.counts())) {
    const std::vector<Ngram>& unigrams = list.levels[0];
    const size_t size = unigram(unigrams.size()) + home_slots_ + 1;
    nodes_.reserve(size + kChunk);
    nodes_.resize(size);
    for (const Ngram& ngram : unigrams) {
      places_.push_back(unigram(ngram.word));
      nodes_[places_.back()] = {kEmpty, ngram.word, ngram.probability, backoff(0, ngram),
                                kEmpty, 0};
    }
  }

  void add_level(size_t level, size_t threads, const Progress& progress) {
    const std::vector<Ngram>& ngrams = list_.levels[level];
    for (const Ngram& ngram : ngrams) {
      nodes_[places_[ngram.context]].followers |= follower_bit(ngram.word);
    }
    const std::vector<Step> backed_off = back_off(ngrams, threads, progress);
    std::vector<State> places(ngrams.size());
    for (size_t i = 0; i < ngrams.size(); ++i) {
      const Ngram& coming = ngrams[std::min(i + kLookAhead, ngrams.size() - 1)];
      __builtin_prefetch(&nodes_[table().home_slot(places_[coming.context], coming.word)]);
      const Ngram& ngram = ngrams[i];
      const bool listed = ngram.probability != kUnlisted;
      places[i] = insert({places_[ngram.context], ngram.word,
                          listed ? ngram.probability : backed_off[i].probability,
                          backoff(level, ngram), backed_off[i].next, 0});
    }
    places_ = std::move(places);
  }

  void write(const std::string& path) const {
    const State start = table().follow(kEmpty, list_.vocabulary.find(kSentenceStart)).next;
    const Settings settings[] = {{static_cast<uint32_t>(list_.levels.size()), start, home_slots_}};
    BinaryWriter writer(kFormat);
    writer.add("settings", settings);
    list_.vocabulary.save(writer, "words");
    writer.add("nodes", nodes_);
    writer.write(path);
  }

 private:
  Table table() const { return {nodes_, unigram(list_.vocabulary.size()), home_slots_}; }

  // The longest n-grams are never contexts, whatever weight a file gives them.
  float backoff(size_t level, const Ngram& ngram) const {
    return level + 1 < list_.levels.size() ? ngram.backoff : 0;
  }

  // What each n-gram's last word would get if the n-gram were absent.
  std::vector<Step> back_off(const std::vector<Ngram>& ngrams, size_t threads,
                             const Progress& progress) const {
    std::vector<Step> steps(ngrams.size());
    const Table shorter = table();
    const auto task = [&](size_t chunk) {
      const size_t end = std::min(ngrams.size(), (chunk + 1) * kChunk);
      for (size_t i = chunk * kChunk; i < end; ++i) {
        const Node& context = nodes_[places_[ngrams[i].context]];
        steps[i] = {context.backoff, context.suffix};
      }
      for (size_t i = chunk * kChunk; i < end; ++i) {
        if (const size_t coming = i + kLookAhead; coming < end) {
          __builtin_prefetch(&nodes_[steps[coming].next]);
          __builtin_prefetch(&nodes_[shorter.home_slot(steps[coming].next, ngrams[coming].word)]);
        }
        const Step step = shorter.follow(steps[i].next, ngrams[i].word);
        steps[i] = {steps[i].probability + step.probability, step.next};
      }
    };
    parallel_for((ngrams.size() + kChunk - 1) / kChunk, threads, task, progress);
    return steps;
  }

  State insert(const Node& node) {
    size_t slot = table().home_slot(node.context, node.word);
    while (nodes_[slot].context != kEmpty) ++slot;
    nodes_[slot] = node;
    if (slot + 1 == nodes_.size()) nodes_.emplace_back();
    return slot;
  }

  const NgramList& list_;
  uint32_t home_slots_;
  std::vector<Node> nodes_;
  std::vector<State> places_;  // Of the n-grams of the level added last.
};

}  // namespace

void store_ngram_model(const NgramList& list, const std::string& path, size_t threads,
                       const Progress& progress) {
  Builder builder(list);
  const double order = list.levels.size();
  for (size_t level = 1; level < list.levels.size(); ++level) {
    builder.add_level(level, threads, part_of(progress, level / order, (level + 1) / order));
  }
  builder.write(path);
}

}  // namespace hybrid_mt
