#include "search/cube_pruning.h"

#include <algorithm>

namespace hybrid_mt {

std::span<const Hypothesis* const> CubePruning::best_of(std::span<const Cube> cubes, bool last) {
  last_ = last;
  // Each pop opens at most two cells, and cells point into the states.
  const size_t most_states = (cubes.size() + 2 * pop_limit_) * scorers_.layout().size;
  if (states_.size() < most_states) states_.resize(most_states);
  cells_.clear();
  queue_.clear();
  for (const Cube& cube : cubes) queue_.push_back(open(cube, 0, 0));
  pop_cells();

  score_popped(kOnPop);
  if (popped_.size() > shortlist_size_) {
    std::ranges::nth_element(popped_, popped_.begin() + shortlist_size_, std::greater());
    popped_.resize(shortlist_size_);
  }
  for (const Key key : popped_) cell_of(key).hypothesis.handicap = 0;
  score_popped(kOnShortlist);

  std::ranges::sort(popped_, std::greater());
  list_popped();
  return hypotheses_;
}

void CubePruning::list_popped() {
  hypotheses_.clear();
  for (const Key key : popped_) hypotheses_.push_back(&cell_of(key).hypothesis);
}

void CubePruning::score_popped(Stage stage) {
  list_popped();
  scorers_.extend_all(stage, hypotheses_, last_);
  for (Key& key : popped_) key = key_of(static_cast<uint32_t>(key));
}

void CubePruning::pop_cells() {
  std::ranges::make_heap(queue_);
  popped_.clear();
  while (!queue_.empty() && popped_.size() < pop_limit_) {
    popped_.push_back(queue_.front());
    const Cell& cell = cell_of(queue_.front());
    const Cube& cube = *cell.cube;
    const uint32_t row = cell.row, column = cell.column;
    if (column + 1 < cube.options.size()) {
      replace_top(open(cube, row, column + 1));
    } else {
      std::ranges::pop_heap(queue_);
      queue_.pop_back();
    }
    // Rows are entered by their first cell alone, so no cell is reached twice.
    if (column == 0 && row + 1 < cube.hypotheses.size()) {
      queue_.push_back(open(cube, row + 1, 0));
      std::ranges::push_heap(queue_);
    }
  }
}

void CubePruning::replace_top(Key key) {
  size_t hole = 0;
  for (size_t child = 1; child < queue_.size(); child = 2 * hole + 1) {
    child += child + 1 < queue_.size() && queue_[child + 1] > queue_[child];
    if (queue_[child] < key) break;
    queue_[hole] = queue_[child];
    hole = child;
  }
  queue_[hole] = key;
}

CubePruning::Key CubePruning::open(const Cube& cube, uint32_t row, uint32_t column) {
  const Hypothesis& previous = cube.hypotheses[row];
  const Option& option = cube.options[column];
  const size_t index = cells_.size();
  cells_.push_back({{.previous = &previous,
                     .option = &option,
                     .state = states_.data() + index * scorers_.layout().size,
                     .coverage = cube.coverage,
                     .score = previous.score + option.score,
                     .outlook = cube.future_cost + (option.estimate() - option.score),
                     .handicap = previous.handicap},
                    &cube,
                    row,
                    column});
  scorers_.extend(kOnPush, cells_.back().hypothesis, last_);
  return key_of(index);
}

CubePruning::Key CubePruning::key_of(size_t index) const {
  // Flipping the sign bit, and the other bits of a negative float, makes it sort as an integer.
  const uint32_t bits = std::bit_cast<uint32_t>(cells_[index].hypothesis.rank());
  const uint32_t ordered = bits ^ (static_cast<int32_t>(bits) >> 31 | 0x80000000u);
  return Key{ordered} << 32 | index;
}

}  // namespace hybrid_mt
