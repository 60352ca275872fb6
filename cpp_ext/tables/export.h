#pragma once

#include <optional>

#include "common/workers.h"
#include "tables/phrase_table.h"
#include "tables/text_writer.h"

namespace hybrid_mt {

// Writes Moses's sorted text. Reordering scores are left out if they have no sink. Given
// `sentences`, it writes only the source phrases that occur in them.
void export_table(const PhraseTable& table, const TableSinks& sinks, const Workers& workers,
                  const std::optional<std::vector<std::string>>& sentences);

}  // namespace hybrid_mt
