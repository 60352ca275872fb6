#include "memory/pair_alignment.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "alignment/symmetrise.h"

namespace hybrid_mt {
namespace {

constexpr float kLeastVote = 0.005, kLeastForeignVote = 0.03;
constexpr float kTension = 2, kForeignTension = 8;
constexpr size_t kSharedPrefixBytes = 5;
constexpr float kSharedPrefixVote = 0.05;
constexpr size_t kMaxGapRatio = 4;

class Votes {
 public:
  Votes(size_t sources, size_t targets, bool is_foreign)
      : sources_(sources),
        targets_(targets),
        least_(is_foreign ? kLeastForeignVote : kLeastVote),
        tension_(is_foreign ? kForeignTension : kTension),
        votes_(sources * targets) {}

  void add(size_t source, size_t target, float vote) {
    const float distance = std::abs((source + 0.5f) / sources_ - (target + 0.5f) / targets_);
    votes_[source * targets_ + target] += vote * std::exp(-tension_ * distance);
  }

  // Each word's best partner, in both directions, merged.
  std::vector<Link> links() const {
    std::vector<Position> forward(targets_, kUnaligned), reverse(sources_, kUnaligned);
    std::vector<float> best_for_target(targets_, least_);
    for (size_t source = 0; source < sources_; ++source) {
      float best = least_;
      for (size_t target = 0; target < targets_; ++target) {
        const float vote = votes_[source * targets_ + target];
        if (vote > best) std::tie(best, reverse[source]) = std::pair(vote, target);
        if (vote > best_for_target[target]) {
          std::tie(best_for_target[target], forward[target]) = std::pair(vote, source);
        }
      }
    }
    return symmetrise(forward, reverse, Symmetrisation::kGrowDiagFinalAnd);
  }

 private:
  const size_t sources_, targets_;
  const float least_, tension_;
  std::vector<float> votes_;
};

// The geometric mean of both phrase probabilities, in a table with Moses's order of scores.
float confidence(const PhraseEntry& entry) {
  const float direct = entry.scores[entry.scores.size() > 2 ? 2 : 0];
  return std::exp(std::min(0.0f, (entry.scores[0] + direct) / 2));
}

// Every entry of the table that the pair contains votes for its own links.
void vote_by_table(const Words& source, const Words& target, TableLookup& lookup, Votes& votes) {
  const auto sources = find_all(lookup.table.source_vocabulary(), source);
  const auto targets = find_all(lookup.table.target_vocabulary(), target);
  std::unordered_multimap<WordId, size_t> starts;
  for (size_t start = 0; start < targets.size(); ++start) starts.emplace(targets[start], start);
  for (size_t begin = 0; begin < sources.size(); ++begin) {
    const size_t longest = std::min(lookup.table.max_source_length(), sources.size() - begin);
    for (size_t length = 1; length <= longest; ++length) {
      for (const PhraseEntry& entry : lookup.entries(std::span(sources).subspan(begin, length))) {
        for (auto [at, end] = starts.equal_range(entry.target[0]); at != end; ++at) {
          const auto rest = std::span(targets).subspan(at->second);
          if (rest.size() < entry.target.size() ||
              !std::ranges::equal(rest.first(entry.target.size()), entry.target)) {
            continue;
          }
          for (const PhraseLink link : entry.links) {
            votes.add(begin + link.source, at->second + link.target, confidence(entry));
          }
        }
      }
    }
  }
}

void vote_by_spelling(const Words& source, const Words& target, Votes& votes) {
  for (size_t i = 0; i < source.size(); ++i) {
    for (size_t j = 0; j < target.size(); ++j) {
      if (source[i] == target[j]) {
        votes.add(i, j, 1);
      } else if (source[i].size() >= kSharedPrefixBytes &&
                 target[j].starts_with(source[i].substr(0, kSharedPrefixBytes))) {
        votes.add(i, j, kSharedPrefixVote);
      }
    }
  }
}

// A new term or a correction is what the table cannot explain. So a run of unlinked source words
// is tied, as one block, to a run of unlinked target words beside its neighbours' translations.
void link_gaps(int sources, int targets, bool word_by_word, std::vector<Link>& links) {
  // Positions count from 1 here, and the sentence's two edges are linked words.
  std::vector<int> first(sources + 2, targets + 1), last(sources + 2, -1);
  std::vector<bool> taken(targets + 2);
  const auto note = [&](int source, int target) {
    first[source] = std::min(first[source], target);
    last[source] = std::max(last[source], target);
    taken[target] = true;
  };
  note(0, 0);
  note(sources + 1, targets + 1);
  for (const Link link : links) note(link.source + 1, link.target + 1);
  const auto is_free = [&](int target) {
    return target > 0 && target <= targets && !taken[target];
  };

  const auto tie = [&](int begin, int end, int seed) {
    if (!is_free(seed)) return false;
    int from = seed, to = seed + 1;
    while (is_free(from - 1)) --from;
    while (is_free(to)) ++to;
    const auto [shorter, longer] = std::minmax({end - begin, to - from});
    if (longer > static_cast<int>(kMaxGapRatio) * shorter) return false;
    for (int target = from; target < to; ++target) {
      taken[target] = true;
      for (int source = begin; source < end; ++source) {
        // Word by word, each is linked to the one at the same place in the other run.
        const int facing_source = (2 * (source - begin) + 1) * (to - from) / (2 * (end - begin));
        const int facing_target = (2 * (target - from) + 1) * (end - begin) / (2 * (to - from));
        if (word_by_word && facing_source != target - from && facing_target != source - begin)
          continue;
        links.push_back({static_cast<uint16_t>(source - 1), static_cast<uint16_t>(target - 1)});
      }
    }
    return true;
  };

  // All runs try in order first. Only those that are left may be swapped with a neighbour.
  std::vector<std::pair<int, int>> left;
  for (int begin = 1, end; begin <= sources; begin = end + 1) {
    for (end = begin; last[end] < 0;) ++end;
    if (end > begin && !tie(begin, end, last[begin - 1] + 1) && !tie(begin, end, first[end] - 1)) {
      left.emplace_back(begin, end);
    }
  }
  for (const auto& [begin, end] : left) {
    if (!tie(begin, end, last[end] + 1)) tie(begin, end, first[begin - 1] - 1);
  }
}

}  // namespace

PairAlignment align_pair(const Words& source, const Words& target, TableLookup& lookup,
                         bool is_foreign) {
  Votes votes(source.size(), target.size(), is_foreign);
  vote_by_table(source, target, lookup, votes);
  vote_by_spelling(source, target, votes);
  const std::vector<Link> attested = votes.links();
  std::vector<Link> links = attested;
  link_gaps(source.size(), target.size(), is_foreign, links);
  std::ranges::sort(links, {}, [](Link link) { return std::pair(link.target, link.source); });
  return {attested, links};
}

}  // namespace hybrid_mt
