#include "search/cube_pruning.h"

#include <algorithm>

namespace hybrid_mt {

namespace {

constexpr size_t kPopsPerShortlisted = 4;
constexpr float kTwinHandicap =
    1;  // Less than in a stack, since some features are yet to be asked.

}  // namespace

std::span<Hypothesis* const> CubePruning::best_of(std::span<const Cube> cubes, bool last) {
  last_ = last;
  // Each pop opens at most two cells, and nothing may move once it is pointed at.
  if (const size_t most = cubes.size() + 2 * pop_limit_; cells_.size() < most) {
    cells_.resize(most + most / 4);
    places_.resize(cells_.size());
    states_.resize(cells_.size() * scorers_.layout().size);
  }
  cell_count_ = 0;
  queue_.clear();
  for (const Cube& cube : cubes) queue_.push_back(open(cube, 0, 0));
  pop_cells();
  scorers_.extend_all(kOnPop, popped_, last_);
  keep_shortlist();
  scorers_.extend_all(kOnShortlist, popped_, last_);
  return popped_;
}

void CubePruning::keep_shortlist() {
  const size_t size = 1 + pop_limit_ / kPopsPerShortlisted;
  if (popped_.size() <= size) return;
  handicapper_.assign(popped_, kTwinHandicap);
  queue_.clear();
  for (const Hypothesis* cell : popped_) queue_.push_back(key_of(cell - cells_.data()));
  std::ranges::nth_element(queue_, queue_.begin() + size, std::greater());
  popped_.resize(size);
  for (size_t i = 0; i < size; ++i) popped_[i] = &cells_[index_of(queue_[i])];
}

void CubePruning::pop_cells() {
  std::ranges::make_heap(queue_);
  popped_.clear();
  while (!queue_.empty() && popped_.size() < pop_limit_) {
    const size_t index = index_of(queue_.front());
    popped_.push_back(&cells_[index]);
    const Cube& cube = *places_[index].cube;
    const uint32_t row = places_[index].row, column = places_[index].column;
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
  const size_t index = cell_count_++;
  places_[index] = {&cube, row, column};
  cells_[index] = {.previous = &previous,
                   .option = &option,
                   .state = states_.data() + index * scorers_.layout().size,
                   .coverage = cube.coverage,
                   .position = option.span.end,
                   .score = previous.score + option.score,
                   .outlook = cube.future_cost + (option.estimate() - option.score),
                   .handicap = previous.handicap};
  scorers_.extend(kOnPush, cells_[index], last_);
  return key_of(index);
}

CubePruning::Key CubePruning::key_of(size_t index) const {
  return Key{sortable(cells_[index].rank())} << 32 | index;
}

}  // namespace hybrid_mt
