#include "memory/similarity.h"

#include "tuning/bleu.h"

namespace hybrid_mt {

std::vector<double> similarities(std::string_view reference,
                                 const std::vector<std::string>& texts) {
  const BleuReference ngrams(reference);
  std::vector<double> scores;
  for (const std::string& text : texts) {
    BleuCounts counts = ngrams.counts(text);
    for (size_t n = 1; n < BleuCounts::kOrder; ++n) {
      ++counts.matches[n];
      ++counts.totals[n];
    }
    scores.push_back(counts.bleu());
  }
  return scores;
}

}  // namespace hybrid_mt
