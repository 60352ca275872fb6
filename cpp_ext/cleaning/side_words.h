// Which words belong to which side of a corpus.
#pragma once

#include <array>
#include <vector>

#include "cleaning/word_ids.h"
#include "cleaning/word_lines.h"

namespace hybrid_mt::cleaning {

// Of the words that the other side lacks. Names and markup say nothing of a language.
struct Belonging {
  float words;
  float known;    // Those that the side has had.
  float leaning;  // The log-odds that the line is of this side, and not of the other.
};

class SideWords {
 public:
  SideWords(const WordLines& source, const WordLines& target);

  // Two for each pair: the source's, and the target's.
  std::vector<Belonging> belonging(const WordLines& source, const WordLines& target) const;

 private:
  WordIds ids_;
  std::vector<std::array<float, 2>> counts_{{0, 0}};
  std::vector<float> leanings_{0};  // To the source.
};

}  // namespace hybrid_mt::cleaning
