#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/large_vector.h"

namespace hybrid_mt {

// Rows of differing lengths in one allocation.
template <class T>
class Ragged {
 public:
  void push(const T& value) { values_.push_back(value); }
  void end_row() { starts_.push_back(values_.size()); }

  size_t size() const { return starts_.size() - 1; }
  std::span<const T> operator[](size_t row) const {
    return {values_.data() + starts_[row], starts_[row + 1] - starts_[row]};
  }
  std::span<const T> values() const { return values_; }
  size_t start(size_t row) const { return starts_[row]; }

 private:
  LargeVector<T> values_;
  std::vector<size_t> starts_{0};
};

}  // namespace hybrid_mt
