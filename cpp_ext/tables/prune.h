#pragma once

#include "common/corpus.h"
#include "tables/phrase_table.h"

namespace hybrid_mt {

// Keeps a source phrase of more than `always_kept` words only if it occurs in `own`, or twice in
// `other`. One that stays has its likeliest translations, with their scores and without counts.
TableContents without_rare_phrases(const PhraseTable& table, const IndexedText& own,
                                   const IndexedText& other, size_t always_kept,
                                   size_t most_translations);

}  // namespace hybrid_mt
