#pragma once

#include "search/scorers.h"
#include "search/stack.h"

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
  CubePruning(Scorers& scorers, size_t pop_limit, size_t shortlist_size)
      : scorers_(scorers), pop_limit_(pop_limit), shortlist_size_(shortlist_size) {}

  // Fully scored, best first, and valid until the next call.
  std::span<const Hypothesis* const> best_of(std::span<const Cube> cubes, bool last);

 private:
  struct Cell {
    Hypothesis hypothesis;
    const Cube* cube;
    uint32_t row;
    uint32_t column;
  };

  // A cell's rank and index in one integer, which orders them quickly and with no ties.
  using Key = uint64_t;
  Key key_of(size_t index) const;
  Cell& cell_of(Key key) { return cells_[static_cast<uint32_t>(key)]; }

  Key open(const Cube& cube, uint32_t row, uint32_t column);
  void score_popped(Stage stage);
  void list_popped();
  void pop_cells();
  void replace_top(Key key);

  Scorers& scorers_;
  const size_t pop_limit_;
  const size_t shortlist_size_;
  bool last_ = false;
  std::vector<Cell> cells_;
  std::vector<StateWord> states_;
  std::vector<Key> queue_;
  std::vector<Key> popped_;
  std::vector<Hypothesis*> hypotheses_;
};

}  // namespace hybrid_mt
