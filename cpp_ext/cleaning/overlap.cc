#include "cleaning/overlap.h"

#include <algorithm>
#include <numeric>

#include "common/hash.h"

namespace hybrid_mt::cleaning {
namespace {

using Words = std::vector<uint32_t>;

constexpr size_t kFewestForNear = 5;
constexpr size_t kFewestForInside = 8;
constexpr size_t kWordsPerEdit = 5;
constexpr size_t kWordsPerNumber = 3;
constexpr size_t kMostLinesPerTrigram = 32;  // A line is found by its rarer trigrams.

// All numbers read alike, unless they are much of what the line says.
void spell(std::span<const Word> line, Words& words) {
  words.clear();
  const size_t numbers = std::ranges::count(line, true, &Word::is_number);
  const bool are_few = kWordsPerNumber * numbers <= line.size();
  for (const Word& word : line) words.push_back(word.is_number && are_few ? 0 : word.whole);
}

// With a mark before the line and after it, so that one edit leaves a short line some trigrams.
uint32_t trigram(const Words& words, size_t at) {
  const uint64_t before = at > 0 ? words[at - 1] : 2,
                 after = at + 1 < words.size() ? words[at + 1] : 2;
  return hash_combine(hash_combine(hash_combine(1, before), words[at]), after) >> 32 | 1;
}

// The fewest edits that turn `line` into `text`, or into any stretch of it.
size_t edits(const Words& line, const Words& text, bool anywhere) {
  std::vector<size_t> row(text.size() + 1);
  if (!anywhere) std::iota(row.begin(), row.end(), 0);
  for (const uint32_t word : line) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (word != text[i - 1])});
      diagonal = std::exchange(row[i], best);
    }
  }
  return anywhere ? std::ranges::min(row) : row.back();
}

}  // namespace

Overlap::Overlap(const WordLines& lines) {
  Words words;
  for (size_t row = 0; row < lines.size(); ++row) {
    const uint64_t key = lines.facts(row).key;
    if (key == 0 || !keys_.insert(key).second) continue;
    spell(lines[row], words);
    if (words.size() - std::ranges::count(words, 0) < kFewestForNear) continue;
    for (size_t at = 0; at < words.size(); ++at) {
      const uint32_t id = trigrams_.add(trigram(words, at));
      lines_by_trigram_.resize(trigrams_.size());
      auto& having = lines_by_trigram_[id];
      if (having.size() < kMostLinesPerTrigram) having.push_back(lines_.size());
    }
    lines_.push_back(words);
  }
}

std::vector<uint8_t> Overlap::copies_in(const WordLines& lines) const {
  std::vector<uint8_t> found(lines.size());
  Words words;
  for (size_t row = 0; row < lines.size(); ++row) {
    spell(lines[row], words);
    found[row] = keys_.contains(lines.facts(row).key) || has_near_copy(words);
  }
  return found;
}

bool Overlap::has_near_copy(const Words& words) const {
  std::vector<uint32_t> candidates;
  for (size_t at = 0; at < words.size(); ++at) {
    const auto& having = lines_by_trigram_[trigrams_.find(trigram(words, at))];
    candidates.insert(candidates.end(), having.begin(), having.end());
  }
  std::ranges::sort(candidates);
  for (auto next = candidates.begin(); next != candidates.end();) {
    const auto end = std::upper_bound(next, candidates.end(), *next);
    const Words& line = lines_[*next];
    const size_t shared = end - std::exchange(next, end);
    // An edit spoils at most three trigrams, and some of the rest may be too common to be listed.
    if (4 * shared < line.size()) continue;
    if (edits(line, words, line.size() >= kFewestForInside) <= line.size() / kWordsPerEdit) {
      return true;
    }
  }
  return false;
}

}  // namespace hybrid_mt::cleaning
