#pragma once

#include <string>

#include "lm/kneser_ney.h"

namespace hybrid_mt {

// Writes the file that store_ngram_model() would, without ever holding its table.
void store_estimate(const KneserNeyEstimate& estimate, const std::string& path,
                    const Progress& progress);

}  // namespace hybrid_mt
