// A pair that the table lacks scores about as one that training saw once.
#pragma once

#include <vector>

#include "tables/table_format.h"

namespace hybrid_mt {

inline constexpr float kStandInReordering[kReorderingScoreCount] = {-0.5, -1.6, -1.6,
                                                                    -0.5, -1.6, -1.6};

inline std::vector<float> stand_in_scores(size_t count, size_t source_length,
                                          size_t target_length) {
  constexpr float kPhraseScore = -1, kLexicalScorePerWord = -2;
  std::vector<float> scores{kPhraseScore, kLexicalScorePerWord * source_length, kPhraseScore,
                            kLexicalScorePerWord * target_length};
  scores.resize(count);
  return scores;
}

}  // namespace hybrid_mt
