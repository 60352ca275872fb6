// Lines as cleaning reads them. Each is split once, and then judged in several ways.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/lines.h"
#include "selection/splitter.h"

namespace hybrid_mt::cleaning {

// A run of letters or of digits, as three hashes. None is 0.
struct Word {
  uint32_t whole;
  uint32_t stem;   // Of its first letters, which most of its forms share.
  uint32_t sound;  // Of fewer still, which a cognate shares.
  bool is_number;
};

enum class Ending : uint8_t { kWord, kStop, kQuestion, kPause };

struct LineFacts {
  // Equal for lines that differ only in case, accents, punctuation or the number of a list item.
  // It is 0 for one with no words.
  uint64_t key;
  uint64_t punctuation;  // A hash of a short line's, since "Save" is not "Save?". Or else 0.
  uint32_t characters;   // In its words.
  uint32_t marks;        // A bit for each kind of punctuation that translations tend to keep.
  uint16_t stops;        // Ends of sentences inside it.
  uint16_t commas;
  Ending ending;
};

class WordLines {
 public:
  WordLines(const selection::Splitter& splitter, const Lines& lines);

  size_t size() const { return facts_.size(); }
  const LineFacts& facts(size_t row) const { return facts_[row]; }
  std::span<const Word> operator[](size_t row) const {
    return {words_.data() + starts_[row], starts_[row + 1] - starts_[row]};
  }

 private:
  void add(const selection::Splitter& splitter, text::TextView split);

  std::vector<Word> words_;
  std::vector<size_t> starts_{0};
  std::vector<LineFacts> facts_;
};

}  // namespace hybrid_mt::cleaning
