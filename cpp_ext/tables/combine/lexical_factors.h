// Lexical weights, computed again from a mixture of the tables' word counts.
#pragma once

#include "tables/combine/method.h"

namespace hybrid_mt {

inline bool is_lexical(size_t score) { return score == kInverseLexical || score == kDirectLexical; }

// Visits, for each word of one side, the word pairs whose mean probability it contributes.
class LexicalFactors {
 public:
  LexicalFactors(const TableSet& tables, const WordCounts& words);

  // Returns the links that the factors follow.
  std::span<const PhraseLink> load(const Pair& pair);

  template <class Visit>
  void for_each(WordCounts::Side side, const Visit& visit) {
    for (size_t position = 0; position < phrases_.words[side].size(); ++position) {
      if (!words_.explain(side, position, phrases_, entry_->links, pairs_)) fail(side, position);
      visit(pairs_);
    }
  }

 private:
  [[noreturn]] void fail(WordCounts::Side side, size_t position) const;

  const TableSet& tables_;
  const WordCounts& words_;
  const Entry* entry_ = nullptr;
  WordCounts::Phrases phrases_;
  std::vector<uint32_t> pairs_;
};

class MixedLexicon {
 public:
  MixedLexicon(const TableSet& tables, const WordCounts& words, const TableWeights& weights,
               WordCounts::Transform transform = nullptr);

  // Sets both lexical weights, and the links that they rest on.
  void rescore(const Pair& pair, CombinedPair& combined);

 private:
  double weight_of(WordCounts::Side side);

  LexicalFactors factors_;
  std::array<std::vector<double>, 2> probabilities_;
};

Evidence lexical_evidence(const TableSet& tables, const WordCounts& words, const DevPairs& dev,
                          size_t score, WordCounts::Transform transform = nullptr);

}  // namespace hybrid_mt
