// The usual translations of each word, and what they say of a pair.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "cleaning/word_ids.h"
#include "cleaning/word_lines.h"
#include "common/corpus.h"

namespace hybrid_mt::cleaning {

// What one side's words find in the other side. Evidence is the logarithm of how much likelier
// that is in a translation than in a random line.
struct Evidence {
  float words;
  float in_favour;
  float against;
  float expected;  // How many words would find their translation, if it is one.
  float found;
  float worst_stretch;  // The most that any run of words says against it.
  float worst_end;      // The same, of a run that ends the line.
  float displacement;   // Of the translations from their words' places, times their evidence.
  float jumps;          // Between the translations of neighbours, likewise.
  float numbers_found;
  float numbers_lost;
  float strangers;    // Rare words that find no cognate.
  float copies;       // Words that stand unchanged on the other side.
  float odd_copying;  // How unusual that is for those words, as a negative logarithm.
};

inline constexpr std::array kEvidenceNames = {
    "words",         "in_favour", "against",      "expected",   "found",
    "worst_stretch", "worst_end", "displacement", "jumps",      "numbers_found",
    "numbers_lost",  "strangers", "copies",       "odd_copying"};
static_assert(sizeof(Evidence) == kEvidenceNames.size() * sizeof(float));

class Lexicon {
 public:
  // Aligns the pairs both ways, and counts the links that both ways agree on.
  Lexicon(const WordLines& source, const WordLines& target, size_t threads);

  // Two for each pair: the source's, and the target's. A pair that `is_seen` was learnt from, and
  // its own links are left out, or else rare words would vouch for whatever stands beside them.
  std::vector<Evidence> evidence(const WordLines& source, const WordLines& target,
                                 std::span<const uint8_t> is_seen) const;

 private:
  struct Translation {
    uint32_t id;
    float links;
  };

  struct Entry {
    float count = 0;
    float listed = 0;  // The links of its listed translations.
    float copied = 0;  // How often it stood on both sides.
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  struct Side {
    IndexedText indexed(const WordLines& lines);
    void list(std::vector<uint64_t> links);

    WordIds ids;
    std::vector<Entry> entries;
    std::vector<Translation> translations;
    float words = 1;
  };

  class Reading;

  Evidence weigh(const Reading& own, const Reading& other, float seen) const;

  std::array<Side, 2> sides_;
};

}  // namespace hybrid_mt::cleaning
