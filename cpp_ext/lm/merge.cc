#include "lm/merge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "common/error.h"
#include "common/words.h"
#include "lm/backoff_weights.h"

namespace hybrid_mt {
namespace {

constexpr size_t kChunk = 1 << 15;
constexpr size_t kBatch = 32;

// A component's n-grams, as they join the union one level at a time.
struct Joining {
  std::vector<std::vector<Ngram>> levels;
  std::vector<uint32_t> places;  // In the union, of the level that joined last.
};

// The level's distinct n-grams, by context and word. Frees the components' copies.
std::vector<Ngram> unite_level(const Components& components, std::vector<Joining>& joining,
                               size_t level) {
  struct Entry {
    uint64_t key;
    uint32_t* place;
  };
  size_t total = 0;
  for (const Joining& each : joining) total += each.levels[level].size();
  std::vector<Entry> entries;
  entries.reserve(total);
  for (size_t i = 0; i < joining.size(); ++i) {
    const std::vector<Ngram> ngrams = std::move(joining[i].levels[level]);
    const std::vector<uint32_t> contexts = std::move(joining[i].places);
    joining[i].places.assign(ngrams.size(), 0);
    uint32_t* place = joining[i].places.data();
    for (const Ngram& ngram : ngrams) {
      const WordId word = components.each[i].shared_ids[ngram.word];
      entries.push_back({uint64_t{contexts[ngram.context]} << 32 | word, place++});
    }
  }
  std::ranges::sort(entries, {}, &Entry::key);

  std::vector<Ngram> united;
  united.reserve(total);
  for (size_t i = 0; i < total; ++i) {
    const uint64_t key = entries[i].key;
    if (i == 0 || key != entries[i - 1].key) {
      united.push_back({static_cast<uint32_t>(key >> 32), static_cast<WordId>(key), 0, 0});
    }
    *entries[i].place = united.size() - 1;
  }
  if (united.size() > UINT32_MAX / 2) {
    throw InputError("a language model holds at most 2^31 n-grams");
  }
  return united;
}

// Every n-gram of any component, with no numbers yet.
NgramList unite(const Components& components, size_t threads, const Progress& progress) {
  size_t order = 0;
  for (const Component& each : components.each) order = std::max(order, each.model.order());
  std::vector<Joining> joining(components.each.size());
  const auto list_component = [&](size_t i) {
    joining[i] = {components.each[i].model.list().levels, components.each[i].shared_ids};
    joining[i].levels.resize(order);
  };
  parallel_for(joining.size(), threads, list_component, part_of(progress, 0, 0.5));

  NgramList list{components.vocabulary, std::vector<std::vector<Ngram>>(order)};
  for (WordId word = 0; word < list.vocabulary.size(); ++word) {
    list.levels[0].push_back({0, word, 0, 0});
  }
  for (size_t level = 1; level < order; ++level) {
    list.levels[level] = unite_level(components, joining, level);
    if (progress) progress(0.5 + 0.5 * level / order);
  }
  return list;
}

// Adds the component's weighted probability to each n-gram's sum. Takes its state after each
// context, and returns its state after each n-gram.
std::vector<NgramModel::State> add_component(const Component& component, double weight,
                                             const std::vector<Ngram>& ngrams,
                                             const std::vector<NgramModel::State>& contexts,
                                             std::vector<double>& sums, size_t threads,
                                             const Progress& progress) {
  std::vector<NgramModel::State> states(ngrams.size());
  const auto task = [&](size_t chunk) {
    const size_t end = std::min(ngrams.size(), (chunk + 1) * kChunk);
    std::array<NgramModel::Query, kBatch> queries;
    for (size_t first = chunk * kChunk; first < end; first += kBatch) {
      const size_t count = std::min(kBatch, end - first);
      for (size_t i = 0; i < count; ++i) {
        const Ngram& ngram = ngrams[first + i];
        queries[i] = {contexts[ngram.context], component.own_ids[ngram.word]};
      }
      component.model.score_all({queries.data(), count});
      for (size_t i = 0; i < count; ++i) {
        const NgramModel::Query& query = queries[i];
        sums[first + i] += weight * from_log10(component.shared_score(query.word, query.score));
        states[first + i] = query.state;
      }
    }
  };
  parallel_for((ngrams.size() + kChunk - 1) / kChunk, threads, task, progress);
  return states;
}

// One component at a time, so that memory does not grow with their number.
void set_probabilities(NgramList& list, const Components& components,
                       std::span<const double> weights, size_t threads, const Progress& progress) {
  const size_t order = list.levels.size();
  std::vector<std::vector<double>> sums;
  for (const auto& level : list.levels) sums.emplace_back(level.size());
  const double passes = weights.size() * order;
  for (size_t i = 0, pass = 0; i < weights.size(); ++i) {
    const Component& component = components.each[i];
    std::vector states{component.model.empty_state()};
    for (size_t level = 0; level < order; ++level, ++pass) {
      states = add_component(component, weights[i], list.levels[level], states, sums[level],
                             threads, part_of(progress, pass / passes, (pass + 1) / passes));
    }
  }
  for (size_t level = 0; level < order; ++level) {
    for (size_t i = 0; i < sums[level].size(); ++i) {
      list.levels[level][i].probability = std::log10(std::min(sums[level][i], 1.0));
    }
  }
  // <s> is never predicted. Tools give it 0 or -99, and a mixture of those means nothing.
  list.levels[0][list.vocabulary.find(kSentenceStart)].probability = 0;
}

}  // namespace

NgramList merge_components(const Components& components, std::span<const double> weights,
                           size_t threads, const Progress& progress) {
  if (weights.empty() || weights.size() != components.each.size()) {
    throw std::invalid_argument("a mixture needs models, and a weight for each");
  }
  NgramList list = unite(components, threads, part_of(progress, 0, 0.3));
  set_probabilities(list, components, weights, threads, part_of(progress, 0.3, 0.8));
  set_backoff_weights(list, threads, part_of(progress, 0.8, 1));
  return list;
}

}  // namespace hybrid_mt
