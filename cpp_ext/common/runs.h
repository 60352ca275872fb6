#pragma once

#include <functional>
#include <span>

namespace hybrid_mt {

// Visits each stretch of neighbours that have the same key. A visit may change its own stretch.
template <class T, class Key, class Visit>
void for_each_run(std::span<T> values, const Key& key, const Visit& visit) {
  while (!values.empty()) {
    const auto first = std::invoke(key, values[0]);
    size_t size = 1;
    while (size < values.size() && std::invoke(key, values[size]) == first) ++size;
    visit(values.first(size));
    values = values.subspan(size);
  }
}

}  // namespace hybrid_mt
