#pragma once

#include "common/text_io.h"
#include "tables/table_format.h"

namespace hybrid_mt {

// Reads Moses's text tables, sorted or not. `reordering` may be null. As in Moses, a pair that
// is listed twice counts twice, and the last reordering line for a pair holds.
TableContents compile_table(LineReader& phrases, LineReader* reordering);

}  // namespace hybrid_mt
