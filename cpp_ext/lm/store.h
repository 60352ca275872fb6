#pragma once

#include <string>

#include "common/parallel.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

// Writes the file that NgramModel maps.
void store_ngram_model(const NgramList& list, const std::string& path, size_t threads,
                       const Progress& progress = {});

}  // namespace hybrid_mt
