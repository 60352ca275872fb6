#pragma once

#include "tables/batches.h"
#include "tables/phrase_table.h"
#include "tables/text_writer.h"

namespace hybrid_mt {

// Writes Moses's sorted text. Reordering scores are left out if they have no sink.
void export_table(const PhraseTable& table, const TableSinks& sinks, const Workers& workers);

}  // namespace hybrid_mt
