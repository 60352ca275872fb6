// Finds the phrase pairs that agree with a corpus's word alignment (Koehn et al. 2003).
#pragma once

#include <vector>

#include "common/corpus.h"
#include "common/workers.h"
#include "tables/table_format.h"

namespace hybrid_mt {

struct ExtractionOptions {
  size_t max_phrase_length = 5;  // From 1 to kMaxPhraseLength.
  // Keys by word id, 0 for an ordinary word; or empty for none. A pair's sides must hold the same
  // keys, in order, so that no translation drops, invents or swaps such a word.
  std::vector<uint32_t> conserved_source;
  std::vector<uint32_t> conserved_target;
};

enum Orientation : uint8_t { kMonotone, kSwap, kDiscontinuous, kOrientationCount };

// One phrase pair at one place. There are two or three for each word, so it is kept small.
struct Occurrence {
  uint32_t source;  // Where the phrase starts among all the source side's words.
  uint32_t target;
  uint32_t links;  // A row of the pool.
  uint8_t source_length;
  uint8_t target_length;
  uint16_t previous : 2;        // Its Orientation to what comes before it in the target,
  uint16_t next : 2;            // and to what comes after.
  uint16_t source_bucket : 12;  // For count_pairs(), which notes it while the words are at hand.
};
static_assert(sizeof(Occurrence) == 16);

// Gives `take` one batch of occurrences at a time, in the corpus's order.
void extract_pairs(const AlignedCorpus& corpus, const ExtractionOptions& options,
                   RowPool<PhraseLink>& links, const Workers& workers,
                   const std::function<void(std::span<const Occurrence>)>& take);

}  // namespace hybrid_mt
