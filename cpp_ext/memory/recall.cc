#include "memory/recall.h"

#include <numeric>
#include <set>

#include "common/words.h"
#include "memory/aligned_pair.h"

namespace hybrid_mt {
namespace {

static_assert(Recall::kMaxMatchLength <= kMaxPhraseLength);

// Longer phrases cost time and add nothing that the reward for n-grams does not.
constexpr uint32_t kLongestPhrase = 12;

bool is_barred(const MemoryMatch& match, std::string_view word) {
  return std::ranges::find(match.barred, word) != match.barred.end();
}

}  // namespace

Recall::Recall(const Words& sentence, std::span<const MemoryMatch> matches,
               const PhraseTable& table, uint32_t max_phrase_length, NewWords& new_words)
    : sentence_(sentence),
      max_length_(std::min(max_phrase_length, kLongestPhrase)),
      new_words_(new_words) {
  Words source, target, all_targets;
  for (const MemoryMatch& match : matches) {
    split_words(match.target, target);
    all_targets.insert(all_targets.end(), target.begin(), target.end());
  }
  TableLookup lookup(table, all_targets);
  for (const MemoryMatch& match : matches) {
    split_words(match.source, source);
    split_words(match.target, target);
    const auto [shorter, longer] = std::minmax({source.size(), target.size()});
    if (shorter == 0 || longer > kMaxMatchLength) continue;
    targets_.push_back({target, match.similarity});
    add_match(source, targets_.back(), match, lookup);
  }
  for (auto& [key, cell] : cells_) complete(key, cell, lookup);
}

std::span<const RecalledPhrase> Recall::phrases(Span span) const {
  const auto found = cells_.find({span.begin, span.end});
  if (found == cells_.end()) return {};
  return found->second.phrases;
}

void Recall::add_match(const Words& source, Target& target, const MemoryMatch& match,
                       TableLookup& lookup) {
  const AlignedPair pair(source, target.words, lookup);
  const std::vector<WordId> ids = new_words_.ids_of(target.words);

  // A barred word, or its translation, is made empty: so it is in no n-gram that could be rewarded.
  for (auto& word : target.words) word = is_barred(match, word) ? "" : word;
  for (const PhraseLink link : pair.links_within({0, uint32_t(source.size())}, {})) {
    if (is_barred(match, source[link.source])) target.words[link.target] = "";
  }

  // A match counts once for each span and each phrase, however often it repeats them.
  std::set<Key> spans_counted;
  std::set<std::pair<Key, size_t>> phrases_counted;
  const auto offer = [&](Key key, Span from, Span to) {
    const auto own = std::span(target.words).subspan(to.begin, to.size());
    if (std::ranges::any_of(own, &std::string_view::empty)) return;
    Cell& cell = cells_[key];
    const std::vector<WordId> words(ids.begin() + to.begin, ids.begin() + to.end);
    const size_t index =
        std::ranges::find(cell.phrases, words, &RecalledPhrase::target) - cell.phrases.begin();
    if (index == cell.phrases.size()) {
      cell.phrases.emplace_back().target = words;
      cell.phrases.back().links = pair.links_within(from, to);
    }
    RecalledPhrase& phrase = cell.phrases[index];
    phrase.similarity = std::max(phrase.similarity, target.similarity);
    if (phrases_counted.emplace(key, index).second) phrase.agreement += target.similarity;
    if (spans_counted.insert(key).second) cell.support += target.similarity;
  };

  for (uint32_t from = 0; from < source.size(); ++from) {
    std::vector<uint32_t> begins(sentence_.size());
    std::iota(begins.begin(), begins.end(), 0);
    for (uint32_t length = 1; length <= max_length_ && from + length <= source.size(); ++length) {
      std::erase_if(begins, [&](uint32_t begin) {
        return begin + length > sentence_.size() ||
               sentence_[begin + length - 1] != source[from + length - 1];
      });
      if (begins.empty()) break;
      for (const Span to : pair.translations({from, from + length})) {
        for (const uint32_t begin : begins)
          offer({begin, begin + length}, {from, from + length}, to);
      }
    }
  }
}

void Recall::complete(Key key, Cell& cell, TableLookup& lookup) {
  const Words source(sentence_.begin() + key.first, sentence_.begin() + key.second);
  longest_ = std::max<uint32_t>(longest_, source.size());
  for (RecalledPhrase& phrase : cell.phrases) {
    if (cell.support > 0) phrase.agreement /= cell.support;
    phrase.find_entry(source, lookup);
  }
}

}  // namespace hybrid_mt
