#include "tables/combine/lexical_factors.h"

#include <stdexcept>

namespace hybrid_mt {

LexicalFactors::LexicalFactors(const TableSet& tables, const WordCounts& words)
    : tables_(tables), words_(words) {
  if (words.table_count() != tables.size()) {
    throw std::invalid_argument("each table needs its word counts");
  }
}

std::span<const PhraseLink> LexicalFactors::load(const Pair& pair) {
  // Its links are the likeliest to be those that the pair has most often overall.
  entry_ = &*std::ranges::max_element(pair.entries, {}, &Entry::pair_count);
  words_.look_up(pair, phrases_);
  return entry_->links;
}

void LexicalFactors::fail(WordCounts::Side side, size_t position) const {
  const bool source = side == WordCounts::kSource;
  tables_.fail(*entry_, std::string(source ? "lex.counts.e2f" : "lex.counts.f2e") +
                            " lacks a count for word " + std::to_string(position + 1) + " of the " +
                            (source ? "source" : "target") +
                            " phrase; were both files made from the same corpus?");
}

MixedLexicon::MixedLexicon(const TableSet& tables, const WordCounts& words,
                           const TableWeights& weights, WordCounts::Transform transform)
    : factors_(tables, words),
      probabilities_{words.probabilities(WordCounts::kSource, weights[kInverseLexical], transform),
                     words.probabilities(WordCounts::kTarget, weights[kDirectLexical], transform)} {
}

void MixedLexicon::rescore(const Pair& pair, CombinedPair& combined) {
  combined.links = factors_.load(pair);
  combined.probabilities[kInverseLexical] = weight_of(WordCounts::kSource);
  combined.probabilities[kDirectLexical] = weight_of(WordCounts::kTarget);
}

double MixedLexicon::weight_of(WordCounts::Side side) {
  double product = 1;
  factors_.for_each(side, [&](std::span<const uint32_t> word_pairs) {
    double sum = 0;
    for (const uint32_t word_pair : word_pairs) sum += probabilities_[side][word_pair];
    product *= sum / word_pairs.size();
  });
  return product;
}

Evidence lexical_evidence(const TableSet& tables, const WordCounts& words, const DevPairs& dev,
                          size_t score, WordCounts::Transform transform) {
  const auto side = score == kInverseLexical ? WordCounts::kSource : WordCounts::kTarget;
  Evidence evidence;
  LexicalFactors factors(tables, words);
  std::vector<double> joint(tables.size());
  std::vector<double> given(tables.size());
  dev.for_each_known(tables.size(), [&](const DevPair& pair) {
    factors.load(pair);
    factors.for_each(side, [&](std::span<const uint32_t> word_pairs) {
      evidence.add_factor(pair.occurrences);
      for (const uint32_t word_pair : word_pairs) {
        words.counts_of(side, word_pair, joint, given, transform);
        evidence.add_term(joint, given);
      }
    });
    evidence.occurrences += pair.occurrences;
  });
  return evidence;
}

}  // namespace hybrid_mt
