#include "search/table_limit.h"

#include <algorithm>

namespace hybrid_mt {
namespace {

constexpr size_t kMaxRememberedPhrases = 50000;

}  // namespace

void TableLimit::append_options(uint32_t phrase, Span span, Scorers& scorers,
                                std::vector<Option>& options) {
  std::vector<PhraseEntry> entries;
  if (!recall(phrase, entries)) table_.entries(phrase, entries);
  const size_t first = options.size();
  for (const PhraseEntry& entry : entries) {
    options.push_back({.span = span, .entry = entry});
    scorers.score_alone(options.back());
  }
  // Stable, so that recalled entries come out in the same order as fresh ones.
  std::ranges::stable_sort(options.begin() + first, options.end(), std::greater(),
                           &Option::estimate);
  if (limit_ > 0 && entries.size() > limit_) {
    options.resize(first + limit_);
    remember(phrase, std::span(options).subspan(first));
  }
}

bool TableLimit::recall(uint32_t phrase, std::vector<PhraseEntry>& entries) {
  const std::lock_guard lock(mutex_);
  const auto found = chosen_.find(phrase);
  if (found == chosen_.end()) return false;
  entries = found->second;
  return true;
}

void TableLimit::remember(uint32_t phrase, std::span<const Option> options) {
  std::vector<PhraseEntry> entries;
  for (const Option& option : options) entries.push_back(option.entry);
  const std::lock_guard lock(mutex_);
  if (chosen_.size() >= kMaxRememberedPhrases) chosen_.clear();
  chosen_.emplace(phrase, std::move(entries));
}

}  // namespace hybrid_mt
