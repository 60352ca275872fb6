#pragma once

#include <unordered_set>

#include "common/parallel.h"
#include "search/decoder.h"
#include "tuning/bleu.h"

namespace hybrid_mt {

// One dev sentence's translations, merged over all rounds of decoding.
struct Candidates {
  BleuReference reference;
  std::vector<float> values;  // One row of feature values per translation.
  std::vector<BleuCounts> counts;
  std::unordered_set<uint64_t> seen;
};

class CandidatePool {
 public:
  explicit CandidatePool(const std::vector<std::string>& references);

  // Decodes the sentences and merges their n-best lists. Returns the BLEU of the best translations.
  double extend(Decoder& decoder, const std::vector<std::string>& sources, size_t n_best,
                size_t threads, const Progress& progress);

  // Adds one translation, unless the sentence has it already with the same values.
  void add(size_t sentence, std::string_view text, const std::vector<float>& values);

  // Of one translation for each sentence.
  double bleu(const std::vector<std::string>& texts) const;

  size_t size() const;
  const std::vector<Candidates>& sentences() const { return sentences_; }

 private:
  std::vector<Candidates> sentences_;
};

}  // namespace hybrid_mt
