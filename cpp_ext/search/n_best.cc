// Lazy k-best paths (Huang and Chiang 2005, algorithm 3). Repeated texts are dropped at every
// node, so the many segmentations of one text never multiply.
#include "search/n_best.h"

#include <algorithm>
#include <optional>
#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "common/hash.h"

namespace hybrid_mt {
namespace {

struct Path {
  float score;
  const Hypothesis* arc;  // The last step,
  uint32_t earlier;       // after this path, by rank, into arc->previous.
  uint32_t serial;        // Breaks ties, so that the search's own best comes first.
  uint64_t text_hash = 0;

  bool operator<(const Path& other) const {
    return score != other.score ? score < other.score : serial > other.serial;
  }
};

struct Node {
  std::vector<Path> paths;
  std::priority_queue<Path> waiting;
  std::optional<Path> taken;  // Its successor is queued only when one more path is wanted.
  std::unordered_set<uint64_t> texts;
};

class PathFinder {
 public:
  PathFinder(const Stack& finished, const Sentence& sentence) : sentence_(sentence) {
    for (const Hypothesis& hypothesis : finished.hypotheses()) add_arcs(goal_, hypothesis);
  }

  std::optional<Derivation> derivation(uint32_t rank) {
    std::optional<Path> path = path_into(goal_, rank);
    if (!path) return std::nullopt;
    Derivation options;
    for (; path->arc; path = node_of(*path->arc->previous).paths[path->earlier]) {
      options.push_back(path->arc->option);
    }
    std::ranges::reverse(options);
    return options;
  }

 private:
  void add_arcs(Node& node, const Hypothesis& hypothesis) {
    for (const Hypothesis* arc = &hypothesis; arc; arc = arc->alternative) {
      // An alternative that ties within rounding must not overtake the winner.
      node.waiting.push({std::min(arc->score, hypothesis.score), arc, 0, serial_++});
    }
  }

  Node& node_of(const Hypothesis& hypothesis) {
    const auto [place, is_new] = nodes_.try_emplace(&hypothesis);
    if (is_new && hypothesis.option) add_arcs(place->second, hypothesis);
    if (is_new && !hypothesis.option) place->second.paths.push_back({0, nullptr, 0, 0, 1});
    return place->second;
  }

  std::optional<Path> path_into(Node& node, uint32_t rank) {
    while (node.paths.size() <= rank) {
      if (node.taken) queue_successor(node, *node.taken);
      node.taken.reset();
      if (node.waiting.empty()) return std::nullopt;
      Path path = node.waiting.top();
      node.waiting.pop();
      node.taken = path;
      path.text_hash = path_into(node_of(*path.arc->previous), path.earlier)->text_hash;
      for (const WordId word : path.arc->option->entry.target) {
        path.text_hash = hash_combine(path.text_hash, hash_bytes(sentence_.target_word(word)));
      }
      if (node.texts.insert(path.text_hash).second) node.paths.push_back(path);
    }
    return node.paths[rank];
  }

  void queue_successor(Node& node, const Path& path) {
    const Hypothesis& previous = *path.arc->previous;
    if (const auto next = path_into(node_of(previous), path.earlier + 1)) {
      node.waiting.push({path.arc->score + (next->score - previous.score), path.arc,
                         path.earlier + 1, serial_++});
    }
  }

  const Sentence& sentence_;
  Node goal_;
  std::unordered_map<const Hypothesis*, Node> nodes_;
  uint32_t serial_ = 0;
};

}  // namespace

std::vector<Derivation> distinct_n_best(const Stack& finished, const Sentence& sentence,
                                        size_t count) {
  PathFinder finder(finished, sentence);
  std::vector<Derivation> derivations;
  while (derivations.size() < count) {
    auto derivation = finder.derivation(derivations.size());
    if (!derivation) break;
    derivations.push_back(std::move(*derivation));
  }
  return derivations;
}

}  // namespace hybrid_mt
