// Word translation probabilities, counted from the links of a corpus.
#pragma once

#include <span>
#include <vector>

#include "common/corpus.h"
#include "common/page_store.h"
#include "common/workers.h"
#include "tables/table_format.h"

namespace hybrid_mt {

struct WordPair {
  WordId source;
  WordId target;
  uint32_t count;
  // In ten-millionths: Moses computes lexical weights from probabilities with seven decimals.
  uint32_t source_given_target;
  uint32_t target_given_source;
};

struct LexicalWeights {
  double source_given_target;
  double target_given_source;
};

// An unaligned word pairs with the other side's empty word, whose id follows its vocabulary's.
class Lexicon {
 public:
  static constexpr double kUnitsInOne = 1e7;

  Lexicon(const AlignedCorpus& corpus, PageStore& pages, const Workers& workers);
  Lexicon(const Lexicon&) = delete;

  const std::vector<std::vector<WordPair>>& pairs() const { return pairs_; }
  uint64_t source_total(WordId word) const { return source_totals_[word]; }
  uint64_t target_total(WordId word) const { return target_totals_[word]; }

  // Of a phrase pair that occurs with these links in the corpus.
  LexicalWeights weights(std::span<const WordId> source, std::span<const WordId> target,
                         std::span<const PhraseLink> links) const;

 private:
  void count_pairs(const AlignedCorpus& corpus, PageStore& pages, const Workers& workers);
  void estimate(std::span<WordPair> pairs);

  WordId empty_source_;
  WordId empty_target_;
  std::vector<std::vector<WordPair>> pairs_;
  std::vector<std::span<const WordPair>> by_source_;  // Each sorted by target.
  std::vector<uint64_t> source_totals_;
  std::vector<uint64_t> target_totals_;
  std::vector<uint32_t> source_given_empty_;
  std::vector<uint32_t> target_given_empty_;
};

}  // namespace hybrid_mt
