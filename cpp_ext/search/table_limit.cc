#include "search/table_limit.h"

#include <algorithm>

namespace hybrid_mt {
namespace {

constexpr size_t kMaxRememberedPhrases = 50000;
constexpr size_t kEntriesPerBatch = 64;

}  // namespace

void TableLimit::append_options(uint32_t phrase, Span span, OptionFilter& filter, Scorers& scorers,
                                std::vector<Option>& options) {
  std::vector<PhraseEntry> entries;
  bool is_new_and_long = false;
  if (!recall(phrase, entries)) {
    table_.entries(phrase, entries);
    is_new_and_long = limit_ > 0 && entries.size() > limit_;
    std::erase_if(entries, [&](const PhraseEntry& own) { return !filter.is_faithful(span, own); });
  }
  const size_t first = options.size();
  // A few at a time, so that the thousands that lose never leave the cache.
  std::vector<Option> batch;
  for (size_t begin = 0; begin < entries.size(); begin += kEntriesPerBatch) {
    batch.clear();
    for (size_t i = begin; i < std::min(begin + kEntriesPerBatch, entries.size()); ++i) {
      batch.push_back({.span = span, .entry = entries[i]});
    }
    scorers.score_alone(batch);
    for (const Option& option : batch) offer(option, first, options);
  }
  if (is_new_and_long) remember(phrase, std::span(options).subspan(first));
}

// The earlier of equals stays ahead, so that recalled entries come out in the order of fresh ones.
void TableLimit::offer(const Option& option, size_t first, std::vector<Option>& options) const {
  if (limit_ == 0) return options.push_back(option);
  if (options.size() - first == limit_) {
    if (!(option.estimate() > options.back().estimate())) return;
    options.pop_back();
  }
  const auto place = std::ranges::upper_bound(options.begin() + first, options.end(),
                                              option.estimate(), std::greater(), &Option::estimate);
  options.insert(place, option);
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
