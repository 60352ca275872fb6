#include "lm/ngram_model.h"

#include <algorithm>
#include <tuple>

#include "common/words.h"

namespace hybrid_mt {

using automaton::kEmpty;
using automaton::Node;

namespace {

// At least two slots in three are taken, so no table ends with this many free ones by chance.
constexpr size_t kImpossibleFreeRun = 256;

// This notices a zeroed end even in a file of version 1, which has no checksum.
bool ends_with_zeros(const automaton::Table& table) {
  const auto is_free = [](const Node& node) { return node.context == kEmpty; };
  return table.home_slots >= kImpossibleFreeRun &&
         std::ranges::all_of(table.nodes.last(kImpossibleFreeRun), is_free);
}

}  // namespace

NgramModel::NgramModel(const std::string& path)
    : file_(path, automaton::kFormat),
      vocabulary_(file_, "words"),
      settings_(file_.section<automaton::Settings>("settings", 1)[0]),
      table_{file_.section<Node>("nodes"), automaton::unigram(vocabulary_.size()),
             settings_.home_slots},
      unknown_(vocabulary_.find(kUnknownWord)),
      sentence_end_(vocabulary_.find(kSentenceEnd)) {
  if (unknown_ == kNoWord || sentence_end_ == kNoWord) file_.damaged("a marker is missing");
  if (settings_.order < 1 || settings_.order > kMaxOrder) file_.damaged("its order is impossible");
  if (settings_.start >= table_.nodes.size()) fail_on_state();
  if (table_.first_home_slot + table_.home_slots >= table_.nodes.size() ||
      table_.nodes.back().context != kEmpty) {
    file_.damaged("its table of n-grams has no end");
  }
  if (ends_with_zeros(table_)) file_.damaged("its last n-grams are missing");
}

WordId NgramModel::index(std::string_view word) const {
  const WordId id = vocabulary_.find(word);
  return id == kNoWord || is_marker(word) ? unknown_ : id;
}

NgramList NgramModel::list(const std::vector<bool>* kept) const {
  const std::span<const Node> nodes = table_.nodes;
  NgramList list{vocabulary_, std::vector<std::vector<Ngram>>(order())};
  constexpr uint32_t kNotListed = UINT32_MAX;
  std::vector<uint32_t> indexes(nodes.size(), kNotListed);  // Each node's, within its level.
  const auto add = [&](size_t level, uint32_t context, WordId word, State slot) {
    const Node& node = nodes[slot];
    if (word >= vocabulary_.size() || !(node.probability < kUnlisted)) {
      file_.damaged("an n-gram is impossible");
    }
    indexes[slot] = list.levels[level].size();
    list.levels[level].push_back({context, word, node.probability, node.backoff});
  };
  for (WordId word = 0; word < vocabulary_.size(); ++word)
    add(0, 0, word, automaton::unigram(word));

  std::vector<State> waiting;
  for (size_t slot = table_.first_home_slot; slot < nodes.size(); ++slot) {
    if (nodes[slot].context >= nodes.size()) fail_on_state();
    if (nodes[slot].context != kEmpty && (!kept || (*kept)[slot])) waiting.push_back(slot);
  }
  // The next level is made of the waiting n-grams whose context is listed by now.
  for (size_t level = 1; level < order(); ++level) {
    std::vector<std::tuple<uint32_t, WordId, State>> ready;
    std::erase_if(waiting, [&](State slot) {
      const uint32_t context = indexes[nodes[slot].context];
      if (context != kNotListed) ready.emplace_back(context, nodes[slot].word, slot);
      return context != kNotListed;
    });
    std::ranges::sort(ready);
    for (const auto& [context, word, slot] : ready) add(level, context, word, slot);
  }
  if (!waiting.empty()) file_.damaged("an n-gram is impossible");
  return list;
}

void NgramModel::prefetch(std::span<const WordId> words) const {
  struct Growing {
    State ngram;
    const WordId* next;
  };
  thread_local std::vector<Growing> storage;
  storage.resize(words.size());
  Growing* const growing = storage.data();
  size_t count = 0;
  for (const WordId& word : words) {
    growing[count++] = {automaton::unigram(word), &word + 1};
    __builtin_prefetch(&table_.nodes[automaton::unigram(word)]);
  }
  for (size_t length = 2; length <= order(); ++length) {
    size_t kept = 0;
    for (const auto [ngram, next] : std::span(growing, count)) {
      if (next == words.data() + words.size()) continue;
      const auto* home = &table_.nodes[table_.home_slot(ngram, *next)];
      __builtin_prefetch(home);
      __builtin_prefetch(reinterpret_cast<const char*>(home) + 64);
      growing[kept] = {ngram, next};
      kept += (table_.nodes[ngram].followers & automaton::follower_bit(*next)) != 0;
    }
    if (length == order()) break;
    count = 0;
    for (const auto [ngram, next] : std::span(growing, kept)) {
      growing[count] = {table_.probe(table_.home_slot(ngram, *next), ngram, *next), next + 1};
      count += growing[count].ngram != automaton::kEmpty;
    }
  }
}

void NgramModel::score_all(std::span<Query> queries) const {
  for (const Query& query : queries) __builtin_prefetch(&table_.nodes[query.state]);
  for (const Query& query : queries) table_.prefetch(query.state, query.word);
  for (Query& query : queries)
    query.score = take(table_.follow<true>(query.state, query.word), query.state);
}

void NgramModel::fail_on_state() const { file_.damaged("an n-gram leads nowhere"); }

}  // namespace hybrid_mt
