#pragma once

#include "alignment/symmetrise.h"
#include "common/corpus.h"
#include "common/parallel.h"
#include "common/text_io.h"

namespace hybrid_mt {

// A pair costs the product of its lengths.
inline constexpr size_t kMaxAlignedLength = 1000;

struct AlignmentSummary {
  size_t aligned = 0;
  size_t empty = 0;
  size_t too_long = 0;
  size_t links = 0;
};

// Writes a line of `source-target` links for each pair. That of a skipped pair is empty.
AlignmentSummary align_corpus(const IndexedText& source, const IndexedText& target,
                              Symmetrisation method, const TextSink& sink, size_t threads,
                              const Progress& progress = {});

}  // namespace hybrid_mt
