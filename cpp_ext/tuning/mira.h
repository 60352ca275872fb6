#pragma once

#include "tuning/candidate_pool.h"

namespace hybrid_mt {

struct MiraSettings {
  size_t epochs;
  double max_step;
  uint64_t seed;
};

// Batch MIRA (Cherry and Foster 2012). Returns the averaged weights of the epoch whose choices from
// the pool have the best BLEU. Weights that are not `tunable` keep their value.
std::vector<double> batch_mira(const CandidatePool& pool, std::vector<double> weights,
                               const std::vector<bool>& tunable, const MiraSettings& settings,
                               const Progress& progress);

}  // namespace hybrid_mt
