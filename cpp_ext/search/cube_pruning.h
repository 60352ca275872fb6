#pragma once

#include "search/handicap.h"
#include "search/scorers.h"

namespace hybrid_mt {

// A grid of candidates: a group of hypotheses by the options of one span, each best first.
struct Cube {
  std::span<const Hypothesis> hypotheses;
  std::span<const Option> options;
  Coverage coverage;
  float future_cost;
};

// Finds the best candidates for a stack without scoring every cell of every cube. One object
// serves all the stacks of a sentence, so that its buffers are allocated once.
class CubePruning {
 public:
  CubePruning(Scorers& scorers, Handicapper& handicapper, size_t pop_limit)
      : scorers_(scorers), handicapper_(handicapper), pop_limit_(pop_limit) {}

  // Fully scored, and valid until the next call.
  std::span<Hypothesis* const> best_of(std::span<const Cube> cubes, bool last);

 private:
  struct Place {
    const Cube* cube;
    uint32_t row;
    uint32_t column;
  };

  // A cell's rank and index in one integer, which orders them quickly and with no ties.
  using Key = uint64_t;
  Key key_of(size_t index) const;
  static size_t index_of(Key key) { return static_cast<uint32_t>(key); }

  Key open(const Cube& cube, uint32_t row, uint32_t column);
  void keep_shortlist();
  void pop_cells();
  void replace_top(Key key);

  Scorers& scorers_;
  Handicapper& handicapper_;
  const size_t pop_limit_;
  bool last_ = false;
  size_t cell_count_ = 0;
  std::vector<Hypothesis> cells_;
  std::vector<Place> places_;
  std::vector<StateWord> states_;
  std::vector<Key> queue_;
  std::vector<Hypothesis*> popped_;
};

}  // namespace hybrid_mt
