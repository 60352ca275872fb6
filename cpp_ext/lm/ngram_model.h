#pragma once

#include <string>
#include <string_view>

#include "common/binary_file.h"
#include "common/vocabulary.h"
#include "lm/automaton.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

// A stored n-gram model, memory-mapped. Threads may share one.
class NgramModel {
 public:
  // The longest stored context that can still matter: equal states score every continuation
  // equally.
  using State = automaton::State;

  explicit NgramModel(const std::string& path);

  size_t order() const { return settings_.order; }
  const Vocabulary& vocabulary() const { return vocabulary_; }

  // For text: a word that is unknown, or spelled like a marker, is <unk>.
  WordId index(std::string_view word) const;
  WordId unknown() const { return unknown_; }
  WordId sentence_end() const { return sentence_end_; }

  State start_state() const { return settings_.start; }  // After <s>.
  State empty_state() const { return automaton::kEmpty; }

  // The log10 probability, which is -inf where the ARPA file said so. Advances the state.
  // Throws an InputError on meeting damage in the file.
  float score(State& state, WordId word) const { return take(table_.follow(state, word), state); }

  // Brings a text's n-grams into the cache. Scoring waits for each word's in turn; this waits for
  // all those of one length at once.
  void prefetch(std::span<const WordId> words) const;

  struct Query {
    State state;
    WordId word;
    float score = 0;
  };

  // score() for a few dozen queries. Their waits for memory overlap, which one query's cannot.
  void score_all(std::span<Query> queries) const;

  // Every n-gram has a node, and the nodes are numbered below node_count().
  size_t node_count() const { return table_.nodes.size(); }
  // The node of an n-gram and one more word, or kEmpty.
  State extended(State ngram, WordId word) const {
    return table_.probe(table_.home_slot(ngram, word), ngram, word);
  }

  // `kept` marks nodes, and must mark the context of each. Unigrams are listed in any case.
  NgramList list(const std::vector<bool>* kept = nullptr) const;

 private:
  float take(automaton::Step step, State& state) const {
    if (step.next >= table_.nodes.size()) [[unlikely]]
      fail_on_state();
    state = step.next;
    return step.probability;
  }
  [[noreturn]] void fail_on_state() const;

  BinaryFile file_;
  Vocabulary vocabulary_;
  automaton::Settings settings_;
  automaton::Table table_;
  WordId unknown_;
  WordId sentence_end_;
};

}  // namespace hybrid_mt
