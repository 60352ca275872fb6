// A stored phrase table with its reordering scores, memory-mapped. Safe to share between threads.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/binary_file.h"
#include "common/vocabulary.h"
#include "tables/table_format.h"

namespace hybrid_mt {

// Views into the mapped file. Every id, link and score in them has been checked.
struct PhraseEntry {
  std::span<const WordId> target;     // Never empty.
  std::span<const PhraseLink> links;  // By target position, then source. May be empty.
  std::span<const float> scores;      // max(ln p, -100), score_count() of them.
  std::span<const float> reordering;  // Six, likewise; empty if the pair has none.
  std::span<const double> counts;     // Moses's column: target, source, pair. May be empty.
};

class PhraseTable {
 public:
  static constexpr uint32_t kNoPhrase = UINT32_MAX;

  explicit PhraseTable(const std::string& path);

  size_t score_count() const { return settings_.score_count; }
  bool has_reordering() const { return settings_.has_reordering != 0; }
  size_t max_source_length() const { return settings_.max_source_length; }
  size_t pair_count() const { return pairs_.value_count(); }
  const Vocabulary& source_vocabulary() const { return source_vocabulary_; }
  const Vocabulary& target_vocabulary() const { return target_vocabulary_; }

  // A source phrase's id, or kNoPhrase. Ids count from 0 in the order of Moses's sorted text.
  uint32_t find(std::span<const WordId> source) const;
  size_t phrase_count() const { return sources_.size(); }
  std::span<const WordId> source(uint32_t phrase) const;

  // Clears and fills `out`, in that order too.
  void entries(uint32_t phrase, std::vector<PhraseEntry>& out) const;
  // Only those whose target words are all marked in `allowed`, which spans the target vocabulary.
  std::vector<PhraseEntry> entries_within(uint32_t phrase, const std::vector<bool>& allowed) const;

 private:
  PhraseEntry entry(const StoredPair& pair, size_t index) const;
  void check_words(std::span<const WordId> phrase, const Vocabulary& vocabulary) const;
  void check(const PhraseEntry& entry, size_t source_length) const;

  BinaryFile file_;
  TableSettings settings_;
  Vocabulary source_vocabulary_;
  Vocabulary target_vocabulary_;
  std::span<const uint32_t> slots_;
  StoredRows<WordId> sources_;
  StoredRows<WordId> targets_;
  StoredRows<StoredPair> pairs_;
  std::span<const float> scores_;
  StoredRows<PhraseLink> links_;
  StoredRows<double> counts_;
  StoredRows<float> reordering_;
};

}  // namespace hybrid_mt
