#include "tables/phrase_table.h"

#include <cmath>

namespace hybrid_mt {

PhraseTable::PhraseTable(const std::string& path)
    : file_(path, kTableFormat),
      settings_(file_.section<TableSettings>("settings", 1)[0]),
      source_vocabulary_(file_, "source_words"),
      target_vocabulary_(file_, "target_words"),
      slots_(file_.section<uint32_t>("slots")),
      sources_(file_, "sources"),
      targets_(file_, "targets"),
      pairs_(file_, "pairs"),
      scores_(file_.section<float>("scores")),
      links_(file_, "links"),
      counts_(file_, "counts"),
      reordering_(file_, "reordering") {
  if (pair_count() == 0 || score_count() == 0 || scores_.size() / pair_count() != score_count() ||
      pairs_.size() != sources_.size() || slots_.size() <= sources_.size() ||
      sources_.size() >= kNoPhrase || max_source_length() == 0 ||
      max_source_length() > kMaxPhraseLength) {
    file_.damaged("its sections do not fit together");
  }
}

uint32_t PhraseTable::find(std::span<const WordId> source) const {
  if (source.empty() || source.size() > max_source_length()) return kNoPhrase;
  size_t slot = first_slot(source, slots_.size());
  for (size_t probes = 0; probes < slots_.size(); ++probes) {
    const uint32_t phrase = slots_[slot];
    if (phrase == kNoRow) return kNoPhrase;
    if (std::ranges::equal(sources_[phrase], source)) return phrase;
    if (++slot == slots_.size()) slot = 0;
  }
  file_.damaged("its index has no free slot");
}

std::span<const WordId> PhraseTable::source(uint32_t phrase) const {
  const auto words = sources_[phrase];
  check_words(words, source_vocabulary_);
  return words;
}

void PhraseTable::entries(uint32_t phrase, std::vector<PhraseEntry>& out) const {
  out.clear();
  const size_t source_length = source(phrase).size();
  const auto pairs = pairs_[phrase];
  size_t index = pairs_.start(phrase);
  for (const StoredPair& pair : pairs) {
    out.push_back(entry(pair, index++));
    __builtin_prefetch(out.back().target.data());
  }
  for (const PhraseEntry& entry : out) check(entry, source_length);
}

std::vector<PhraseEntry> PhraseTable::entries_within(uint32_t phrase,
                                                     const std::vector<bool>& allowed) const {
  const auto is_allowed = [&](WordId word) { return word < allowed.size() && allowed[word]; };
  const auto pairs = pairs_[phrase];
  // Two passes, so that the waits for the targets' words overlap.
  std::vector<std::span<const WordId>> targets;
  targets.reserve(pairs.size());
  for (const StoredPair& pair : pairs) {
    __builtin_prefetch(targets.emplace_back(targets_[pair.target]).data());
  }
  std::vector<PhraseEntry> found;
  for (size_t number = 0; number < pairs.size(); ++number) {
    if (!std::ranges::all_of(targets[number], is_allowed)) continue;
    found.push_back(entry(pairs[number], pairs_.start(phrase) + number));
    check(found.back(), source(phrase).size());
  }
  return found;
}

inline PhraseEntry PhraseTable::entry(const StoredPair& pair, size_t index) const {
  return {targets_[pair.target], links_[pair.links],
          scores_.subspan(index * score_count(), score_count()), reordering_[pair.reordering],
          counts_[pair.counts]};
}

void PhraseTable::check_words(std::span<const WordId> phrase, const Vocabulary& vocabulary) const {
  if (phrase.empty() || phrase.size() > kMaxPhraseLength) {
    file_.damaged("a phrase has an impossible length");
  }
  for (const WordId word : phrase) {
    if (word >= vocabulary.size()) file_.damaged("a word is not in its vocabulary");
  }
}

void PhraseTable::check(const PhraseEntry& entry, size_t source_length) const {
  check_words(entry.target, target_vocabulary_);
  for (const PhraseLink link : entry.links) {
    if (link.source >= source_length || link.target >= entry.target.size()) {
      file_.damaged("a link lies outside its pair");
    }
  }
  if (!entry.reordering.empty() && entry.reordering.size() != kReorderingScoreCount) {
    file_.damaged("a pair has the wrong number of reordering scores");
  }
  // The logarithm of the largest double is under 710. NaN fails both comparisons.
  const auto possible = [](float score) { return score >= kLowestScore && score < 710; };
  if (!std::ranges::all_of(entry.scores, possible) ||
      !std::ranges::all_of(entry.reordering, possible)) {
    file_.damaged("a score is out of range");
  }
}

}  // namespace hybrid_mt
