// Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with lmplz's conventions.
#pragma once

#include <vector>

#include "common/corpus.h"
#include "common/parallel.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

struct KneserNeyEstimate {
  NgramList list;
  std::vector<size_t> fallback_orders;  // Those whose counts leave the discounts undefined.
};

KneserNeyEstimate estimate_kneser_ney(const IndexedText& text, size_t order, size_t threads,
                                      const Progress& progress = {});

}  // namespace hybrid_mt
