#include "common/large_vector.h"

#include <sys/mman.h>

#include <new>

namespace hybrid_mt {
namespace {

// Two huge pages, so that one fits wherever the mapping starts.
constexpr size_t kLargeBytes = 4 << 20;
// A vector load that straddles two lines costs as much as two.
constexpr std::align_val_t kCacheLine{64};

}  // namespace

// Mapped directly, so that freeing gives the memory back to the system.
void* allocate_large(size_t bytes) {
  if (bytes < kLargeBytes) return ::operator new(bytes, kCacheLine);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_large(void* memory, size_t bytes) {
  if (bytes < kLargeBytes) {
    ::operator delete(memory, kCacheLine);
  } else {
    munmap(memory, bytes);
  }
}

}  // namespace hybrid_mt
