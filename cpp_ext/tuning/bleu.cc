#include "tuning/bleu.h"

#include <algorithm>
#include <cmath>

#include "common/hash.h"
#include "common/words.h"

namespace hybrid_mt {

void BleuCounts::scale(double factor) {
  for (double& count : matches) count *= factor;
  for (double& count : totals) count *= factor;
  reference_length *= factor;
}

double BleuCounts::bleu() const {
  if (matches[0] == 0) return 0;
  double matched = 1, total = 1;
  for (size_t n = 0; n < kOrder; ++n) {
    matched *= matches[n] > 0 ? matches[n] : 0.1;
    total *= std::max(totals[n], 1.0);
  }
  const double brevity =
      totals[0] < reference_length ? std::exp(1 - reference_length / totals[0]) : 1;
  return brevity * std::sqrt(std::sqrt(matched / total));
}

BleuReference::BleuReference(std::string_view text) : ngrams_(ngrams_of(text)) {}

BleuCounts BleuReference::counts(std::string_view hypothesis) const {
  const Ngrams found = ngrams_of(hypothesis);
  BleuCounts counts;
  counts.reference_length = ngrams_[0].size();
  std::vector<uint64_t> shared;
  for (size_t n = 0; n < BleuCounts::kOrder; ++n) {
    shared.clear();
    std::ranges::set_intersection(found[n], ngrams_[n], std::back_inserter(shared));
    counts.matches[n] = shared.size();
    counts.totals[n] = found[n].size();
  }
  return counts;
}

BleuReference::Ngrams BleuReference::ngrams_of(std::string_view text) {
  std::vector<std::string_view> words;
  split_words(text, words);
  std::vector<uint64_t> hashes;
  for (const auto word : words) hashes.push_back(hash_bytes(word));
  Ngrams ngrams;
  for (size_t begin = 0; begin < hashes.size(); ++begin) {
    uint64_t hash = 0;
    for (size_t n = 0; n < BleuCounts::kOrder && begin + n < hashes.size(); ++n) {
      ngrams[n].push_back(hash = hash_combine(hash, hashes[begin + n]));
    }
  }
  for (auto& order : ngrams) std::ranges::sort(order);
  return ngrams;
}

}  // namespace hybrid_mt
