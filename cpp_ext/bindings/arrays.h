// numpy arrays, in and out.
#pragma once

#include <nanobind/ndarray.h>

#include <span>
#include <vector>

#include "bindings/bindings.h"
#include "common/lines.h"

namespace hybrid_mt {

template <class T, size_t kDimensions>
using ArrayIn = nb::ndarray<const T, nb::ndim<kDimensions>, nb::c_contig, nb::device::cpu>;
template <class T>
using ArrayOut = nb::ndarray<nb::numpy, T>;

template <class Array>
auto span_of(const Array& array) {
  return std::span(array.data(), array.size());
}

template <class T>
ArrayOut<T> to_numpy(std::vector<T> values, std::initializer_list<size_t> shape) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return ArrayOut<T>(owned->data(), shape, owner);
}

template <class T>
ArrayOut<T> to_numpy(std::vector<T> values) {
  const size_t size = values.size();
  return to_numpy(std::move(values), {size});
}

// The vector that compute() returns, as an array. It runs without the GIL.
template <class Compute>
auto computed_array(Compute compute) {
  return to_numpy([&] {
    const nb::gil_scoped_release released;
    return compute();
  }());
}

// An array of measure(line) for each line.
template <class T, class Measure>
ArrayOut<T> per_line(const Lines& lines, Measure measure) {
  return computed_array([&] {
    std::vector<T> values(lines.size());
    for (size_t row = 0; row < lines.size(); ++row) values[row] = measure(lines[row]);
    return values;
  });
}

}  // namespace hybrid_mt
