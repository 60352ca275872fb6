#include "nnjm/word_rows.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace hybrid_mt {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
// Huge pages save page faults and address translations on the frequent words. Further on, words
// are met so sparsely that they would mostly commit memory that is never read.
constexpr size_t kDenselyUsedBytes = size_t{128} << 20;

}  // namespace

WordRows::WordRows(size_t words, size_t bytes_per_word, Fill fill)
    : words_(words),
      bytes_per_word_(bytes_per_word),
      fill_(std::move(fill)),
      ready_(words / kWordsPerBlock + 1) {
  const size_t bytes = words * bytes_per_word;
  mapped_bytes_ = bytes + kHugePageBytes;
  mapping_ = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  const size_t to_boundary = -reinterpret_cast<uintptr_t>(mapping_) % kHugePageBytes;
  rows_ = static_cast<std::byte*>(mapping_) + to_boundary;
#ifdef MADV_HUGEPAGE
  madvise(rows_, std::min(bytes, kDenselyUsedBytes), MADV_HUGEPAGE);  // Only a hint.
#endif
}

WordRows::~WordRows() { munmap(mapping_, mapped_bytes_); }

void WordRows::fill_block(size_t block) const {
  const std::lock_guard lock(filling_);
  if (ready_[block].load(std::memory_order_relaxed)) return;
  const size_t first = block * kWordsPerBlock;
  fill_(first, std::min(kWordsPerBlock, words_ - first), rows_ + first * bytes_per_word_);
  ready_[block].store(true, std::memory_order_release);
}

void history_rows(const StoredNetwork& network, const Kernel& kernel, WordId first, size_t count,
                  float* rows) {
  const size_t embedding = network.shape.embedding_size;
  const size_t width = network.shape.history_length * padded(network.shape.hidden_size);
  kernel.multiply({.input = network.target_embeddings.data() + first * embedding,
                   .input_stride = embedding,
                   .count = count,
                   .depth = embedding,
                   .panels = network.history_weights.data(),
                   .width = width,
                   .bias = nullptr,
                   .output = rows,
                   .output_stride = width});
}

}  // namespace hybrid_mt
