#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

namespace hybrid_mt {

// A vector load that straddles two cache lines costs as much as two.
template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  CacheLineAllocator() = default;
  template <class Other>
  CacheLineAllocator(const CacheLineAllocator<Other>&) {}

  T* allocate(size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* values, size_t) { operator delete(values, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

using AlignedFloats = std::vector<float, CacheLineAllocator<float>>;
using AlignedShorts = std::vector<int16_t, CacheLineAllocator<int16_t>>;

}  // namespace hybrid_mt
