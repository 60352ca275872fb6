#pragma once

#include <string_view>

#include "lm/ngram_model.h"

namespace hybrid_mt {

struct SentenceScore {
  double log10_probability = 0;
  size_t tokens = 0;  // The words and </s>.
  size_t unknown = 0;
};

// Scores a tokenised sentence after <s>, with its words split and spelled as in training.
SentenceScore score_sentence(const NgramModel& model, std::string_view sentence);

}  // namespace hybrid_mt
