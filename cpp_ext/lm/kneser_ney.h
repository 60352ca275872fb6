// Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), with lmplz's conventions.
#pragma once

#include <memory>
#include <vector>

#include "common/corpus.h"
#include "common/parallel.h"
#include "common/spool.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

struct EstimatedNgram {
  uint32_t context;  // Both are indexes one level down.
  uint32_t suffix;
  WordId word;
  float probability;  // log10.
};

// Like an NgramList whose levels are sorted by context and word, but it may be larger than memory.
struct KneserNeyEstimate {
  explicit KneserNeyEstimate(Scratch scratch) : pages(std::move(scratch)) {}
  KneserNeyEstimate(const KneserNeyEstimate&) = delete;

  std::vector<size_t> counts() const;
  std::vector<Ngram> read(size_t level, size_t begin, size_t end) const;
  NgramList list() const;

  mutable PageStore pages;  // Storing the estimate borrows more of them.
  Vocabulary vocabulary;
  std::vector<Spool<EstimatedNgram>> levels;
  std::vector<Spool<float>> backoffs;   // In step with all levels but the last.
  std::vector<size_t> fallback_orders;  // Those whose counts leave the discounts undefined.
};

// The scratch space is for the n-grams. Up to 20 bytes a token are held besides.
std::unique_ptr<KneserNeyEstimate> estimate_kneser_ney(const IndexedText& text, size_t order,
                                                       const Scratch& scratch, size_t threads,
                                                       const Progress& progress = {});

}  // namespace hybrid_mt
