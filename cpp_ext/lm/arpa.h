// The ARPA text format.
#pragma once

#include "common/parallel.h"
#include "common/text_io.h"
#include "lm/kneser_ney.h"
#include "lm/ngram_list.h"

namespace hybrid_mt {

// Contexts that pruning removed are added as kUnlisted. A missing <unk> gets -100, as in KenLM.
NgramList read_arpa(LineReader& lines, const Progress& progress = {});

// No n-gram may be kUnlisted. Numbers read back as the same floats.
void write_arpa(const NgramList& list, const TextSink& sink, size_t threads,
                const Progress& progress = {});
void write_arpa(const KneserNeyEstimate& estimate, const TextSink& sink, size_t threads,
                const Progress& progress = {});

}  // namespace hybrid_mt
