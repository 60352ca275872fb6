// What a translation memory's matches offer for one sentence.
#pragma once

#include <map>
#include <string>

#include "common/corpus.h"
#include "memory/offered_phrase.h"
#include "search/coverage.h"
#include "search/new_words.h"

namespace hybrid_mt {

struct MemoryMatch {
  std::string source;  // Both sides are tokens, as the system makes them.
  std::string target;
  float similarity;
  std::vector<std::string> barred;  // Words of either side that must not be followed.
};

struct RecalledPhrase : OfferedPhrase {
  float similarity = 0;  // Of the best match that has it.
  float agreement = 0;   // Its share of the matches that translate its source, by similarity.
};

class Recall {
 public:
  static constexpr size_t kMaxMatchLength = 250;

  struct Target {
    Words words;
    float similarity;
  };

  // The matches outlive it. One with an empty or overlong side is passed over.
  Recall(const Words& sentence, std::span<const MemoryMatch> matches, const PhraseTable& table,
         uint32_t max_phrase_length, NewWords& new_words);
  Recall(const Recall&) = delete;

  uint32_t longest_phrase() const { return longest_; }  // In source words.
  std::span<const RecalledPhrase> phrases(Span span) const;
  const std::vector<Target>& targets() const { return targets_; }

 private:
  struct Cell {
    std::vector<RecalledPhrase> phrases;
    float support = 0;
  };
  using Key = std::pair<uint32_t, uint32_t>;

  void add_match(const Words& source, Target& target, const MemoryMatch& match,
                 TableLookup& lookup);
  void complete(Key key, Cell& cell, TableLookup& lookup);

  const Words& sentence_;
  const uint32_t max_length_;
  uint32_t longest_ = 0;
  std::map<Key, Cell> cells_;
  std::vector<Target> targets_;
  NewWords& new_words_;
};

}  // namespace hybrid_mt
