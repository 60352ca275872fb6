#pragma once

#include <algorithm>

#include "memory/table_lookup.h"
#include "tables/stand_in_scores.h"

namespace hybrid_mt {

// A phrase pair that a match or a draft gives for one sentence.
struct OfferedPhrase {
  PhraseEntry entry;  // The table's if it has one, or else a view of the vectors below.
  bool in_table = false;

  std::vector<WordId> target;
  std::vector<PhraseLink> links;
  std::vector<float> scores;

  // Sets `entry`. The phrase may not be copied afterwards.
  void find_entry(const Words& source, TableLookup& lookup) {
    const auto entries = lookup.entries(find_all(lookup.table.source_vocabulary(), source));
    const auto found = std::ranges::find_if(
        entries, [&](const PhraseEntry& own) { return std::ranges::equal(own.target, target); });
    in_table = found != entries.end();
    if (in_table) {
      entry = *found;
    } else {
      scores = stand_in_scores(lookup.table.score_count(), source.size(), target.size());
      entry = {target, links, scores, kStandInReordering, {}};
    }
  }
};

}  // namespace hybrid_mt
