#include "nnjm/history_table.h"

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

HistoryTable::HistoryTable(const StoredNetwork& network, const Kernel& kernel)
    : network_(network),
      kernel_(kernel),
      row_size_(padded(network.shape.hidden_size)),
      word_size_(network.shape.history_length * row_size_),
      ready_(network.target_size() / kWordsPerBlock + 1) {
  const size_t bytes = network.target_size() * word_size_ * sizeof(float);
  mapped_bytes_ = bytes + kHugePageBytes;
  mapping_ = mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  const size_t to_boundary = -reinterpret_cast<uintptr_t>(mapping_) % kHugePageBytes;
  rows_ = static_cast<float*>(mapping_) + to_boundary / sizeof(float);
#ifdef MADV_HUGEPAGE
  madvise(rows_, std::min(bytes, kDenselyUsedBytes), MADV_HUGEPAGE);  // Only a hint.
#endif
}

HistoryTable::~HistoryTable() { munmap(mapping_, mapped_bytes_); }

void HistoryTable::fill(size_t block) const {
  const std::lock_guard lock(filling_);
  if (ready_[block].load(std::memory_order_relaxed)) return;
  const size_t first = block * kWordsPerBlock;
  const size_t embedding = network_.shape.embedding_size;
  kernel_.multiply({.input = network_.target_embeddings.data() + first * embedding,
                    .input_stride = embedding,
                    .count = std::min(kWordsPerBlock, network_.target_size() - first),
                    .depth = embedding,
                    .panels = network_.history_weights.data(),
                    .width = word_size_,
                    .bias = nullptr,
                    .output = rows_ + first * word_size_,
                    .output_stride = word_size_});
  ready_[block].store(true, std::memory_order_release);
}

}  // namespace hybrid_mt
