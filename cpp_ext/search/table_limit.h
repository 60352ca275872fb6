#pragma once

#include <mutex>
#include <unordered_map>

#include "constraints/option_filter.h"
#include "search/scorers.h"

namespace hybrid_mt {

// Picks each source phrase's best translations under one set of weights. A common word has
// thousands to pick from, so the choice is remembered for later sentences.
class TableLimit {
 public:
  TableLimit(const PhraseTable& table, uint32_t limit) : table_(table), limit_(limit) {}

  // Appends the phrase's faithful options, scored alone. Thread-safe.
  void append_options(uint32_t phrase, Span span, OptionFilter& filter, Scorers& scorers,
                      std::vector<Option>& options);

 private:
  void offer(const Option& option, size_t first, std::vector<Option>& options) const;
  bool recall(uint32_t phrase, std::vector<PhraseEntry>& entries);
  void remember(uint32_t phrase, std::span<const Option> options);

  const PhraseTable& table_;
  const uint32_t limit_;
  std::mutex mutex_;
  std::unordered_map<uint32_t, std::vector<PhraseEntry>> chosen_;
};

}  // namespace hybrid_mt
