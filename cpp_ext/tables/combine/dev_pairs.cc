#include "tables/combine/dev_pairs.h"

#include <array>

#include "common/words.h"
#include "tables/combine/spelling.h"
#include "tables/extraction.h"
#include "tables/word_order.h"

namespace hybrid_mt {
namespace {

// Moses's default. Longer pairs hardly ever recur in a dev set.
constexpr size_t kLongestPhrase = 7;

}  // namespace

DevPairs::DevPairs(const AlignedCorpus& corpus) {
  const auto phrase = [](const IndexedText& text, size_t start, size_t length, std::string& out) {
    return spell(text.sentences.values().subspan(start, length), text.vocabulary, out);
  };
  RowPool<PhraseLink> links;
  std::string source;
  std::string target;
  extract_pairs(corpus, {kLongestPhrase, {}, {}}, links, {},
                [&](std::span<const Occurrence> batch) {
                  for (const Occurrence& found : batch) {
                    add(phrase(corpus.source, found.source, found.source_length, source),
                        phrase(corpus.target, found.target, found.target_length, target));
                  }
                });
}

DevPairs::DevPairs(LineReader& extract) {
  std::vector<std::string_view> words;
  std::string source;
  std::string target;
  for (std::string_view line; extract.next(line);) {
    split_fields(line, words);
    if (words.empty()) continue;
    const auto middle = std::ranges::find(words, kColumnSeparator);
    const auto second = middle == words.end() ? middle : middle + 1;
    const auto end = std::find(second, words.end(), kColumnSeparator);
    if (middle == words.begin() || second == end) extract.fail("expected 'source ||| target'");
    add(spell({words.begin(), middle}, source), spell({second, end}, target));
  }
}

void DevPairs::add(std::string_view source, std::string_view target) {
  const uint32_t pair =
      pairs_.add(std::array{sources_.phrases.add(source), targets_.phrases.add(target)});
  occurrences_.resize(pairs_.rows().size());
  entries_of_.resize(pairs_.rows().size());
  ++occurrences_[pair];
}

void DevPairs::observe(std::string_view source, std::string_view target, const Entry& entry) {
  const std::array ids{sources_.observe(source, entry, kSourceCount),
                       targets_.observe(target, entry, kTargetCount)};
  if (ids[0] == kNoWord || ids[1] == kNoWord) return;
  const uint32_t pair = pairs_.find(ids);
  if (pair == kNoRow) return;
  entries_of_[pair].push_back(entries_.size());
  entries_.add(packer_.pack(source, target, entry));
}

void DevPairs::for_each_known(size_t table_count,
                              const std::function<void(const DevPair&)>& visit) const {
  std::vector<Entry> entries;
  for (size_t pair = 0; pair < occurrences_.size(); ++pair) {
    if (entries_of_[pair].empty()) continue;
    entries.clear();
    for (const size_t index : entries_of_[pair]) entries.push_back(entries_[index].entry);
    const auto ids = pairs_.rows()[pair];
    visit({{sources_.phrases.word(ids[0]), targets_.phrases.word(ids[1]), entries},
           occurrences_[pair],
           targets_.counts_of(ids[1], table_count),
           sources_.counts_of(ids[0], table_count)});
  }
}

WordId DevPairs::Side::observe(std::string_view phrase, const Entry& entry, CountIndex count) {
  const WordId id = phrases.find(phrase);
  if (id == kNoWord || count >= entry.counts.size()) return id;
  while (counts.size() <= entry.table) counts.emplace_back(phrases.size());
  counts[entry.table][id] = entry.counts[count];
  return id;
}

std::vector<double> DevPairs::Side::counts_of(WordId phrase, size_t table_count) const {
  std::vector<double> by_table(table_count);
  for (size_t table = 0; table < counts.size(); ++table) by_table[table] = counts[table][phrase];
  return by_table;
}

}  // namespace hybrid_mt
