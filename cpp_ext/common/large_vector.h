// Arrays that start on a cache line. Large ones get huge pages, which spare most address lookups.
#pragma once

#include <cstddef>
#include <vector>

namespace hybrid_mt {

void* allocate_large(size_t bytes);
void free_large(void* memory, size_t bytes);

template <class T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <class Other>
  LargeAllocator(const LargeAllocator<Other>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
  void deallocate(T* memory, size_t count) { free_large(memory, count * sizeof(T)); }
  bool operator==(const LargeAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace hybrid_mt
