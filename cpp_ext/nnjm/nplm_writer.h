#pragma once

#include "common/text_io.h"
#include "nnjm/model_file.h"

namespace hybrid_mt {

// Writes one ordinary NPLM model with the same raw scores, and the vocabularies that Moses reads
// with it. Throws an InputError naming what the format cannot hold.
void write_nplm(const JointModelFile& model, const TextSink& out, const TextSink& source_words,
                const TextSink& target_words);

}  // namespace hybrid_mt
