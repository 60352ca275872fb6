#pragma once

#include "common/text_io.h"
#include "nnjm/parameters.h"

namespace hybrid_mt {

// Reads an NPLM text model with the two vocabulary files that Moses takes. The file does not say
// how its context divides into window and history, so the caller does.
JointParameters read_nplm(LineReader& model, LineReader& source_words, LineReader& target_words,
                          size_t source_radius, size_t history_length);

}  // namespace hybrid_mt
