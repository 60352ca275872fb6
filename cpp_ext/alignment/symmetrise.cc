#include "alignment/symmetrise.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace hybrid_mt {
namespace {

// As (source, target) steps. Growing is greedy, so the result depends on this order.
constexpr std::pair<int, int> kNeighbours[] = {{0, -1},  {-1, 0}, {0, 1},  {1, 0},
                                               {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

// Chooses among the links of either direction.
class Selection {
 public:
  Selection(std::span<const Position> forward, std::span<const Position> reverse)
      : forward_(forward), reverse_(reverse), sources_(reverse.size()), targets_(forward.size()) {
    for (Position target = 0; target < forward.size(); ++target) {
      if (forward[target] != kUnaligned) add_candidate({forward[target], target});
    }
    for (Position source = 0; source < reverse.size(); ++source) {
      const Link link{source, reverse[source]};
      if (link.target != kUnaligned && (link.target >= forward.size() || !in_forward(link))) {
        add_candidate(link);
      }
    }
    std::ranges::sort(candidates_, {},
                      [](Link link) { return std::pair(link.target, link.source); });
  }

  bool in_forward(Link link) const { return forward_[link.target] == link.source; }
  bool in_reverse(Link link) const { return reverse_[link.source] == link.target; }
  int uncovered_ends(Link link) const {
    return !sources_[link.source].covered + !targets_[link.target].covered;
  }

  template <class Condition>
  void choose_where(Condition condition) {
    for (const Link link : candidates_) {
      if (condition(link)) choose(link);
    }
  }

  void grow() {
    for (bool grew = true; std::exchange(grew, false);) {
      for (const Link link : candidates_) {
        if (!chosen(link)) continue;
        for (const auto& [source_step, target_step] : kNeighbours) {
          // A step back from position 0 wraps around, and so is out of range too.
          const Link next{static_cast<Position>(link.source + source_step),
                          static_cast<Position>(link.target + target_step)};
          if (inside(next) && (in_forward(next) || in_reverse(next)) && uncovered_ends(next) > 0) {
            choose(next);
            grew = true;
          }
        }
      }
    }
  }

  std::vector<Link> links() && {
    std::erase_if(candidates_, [&](Link link) { return !chosen(link); });
    return std::move(candidates_);
  }

 private:
  struct Word {
    bool covered = false;
    bool own_link_chosen = false;
  };

  bool inside(Link link) const {
    return link.source < sources_.size() && link.target < targets_.size();
  }

  void add_candidate(Link link) {
    if (!inside(link)) throw std::invalid_argument("a link lies outside its pair");
    candidates_.push_back(link);
  }

  bool chosen(Link link) const {
    return (in_forward(link) ? targets_[link.target] : sources_[link.source]).own_link_chosen;
  }

  void choose(Link link) {
    (in_forward(link) ? targets_[link.target] : sources_[link.source]).own_link_chosen = true;
    sources_[link.source].covered = targets_[link.target].covered = true;
  }

  std::span<const Position> forward_;
  std::span<const Position> reverse_;
  std::vector<Word> sources_;
  std::vector<Word> targets_;
  std::vector<Link> candidates_;
};

}  // namespace

std::vector<Link> symmetrise(std::span<const Position> forward, std::span<const Position> reverse,
                             Symmetrisation method) {
  using enum Symmetrisation;
  if (std::max(forward.size(), reverse.size()) >= kUnaligned) {
    throw std::invalid_argument("a sentence is too long to align");
  }
  Selection selection(forward, reverse);
  selection.choose_where([&](Link link) {
    if (method == kUnion) return true;
    return (method == kReverse || selection.in_forward(link)) &&
           (method == kForward || selection.in_reverse(link));
  });
  const bool has_final_step = method == kGrowDiagFinal || method == kGrowDiagFinalAnd;
  if (method == kGrowDiag || has_final_step) selection.grow();
  if (has_final_step) {
    const int needed = method == kGrowDiagFinalAnd ? 2 : 1;
    for (const bool from_forward : {true, false}) {
      selection.choose_where([&](Link link) {
        return selection.in_forward(link) == from_forward &&
               selection.uncovered_ends(link) >= needed;
      });
    }
  }
  return std::move(selection).links();
}

}  // namespace hybrid_mt
