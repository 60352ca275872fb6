#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "nnjm/stored_network.h"

namespace hybrid_mt {

// What each target word adds to the hidden layer from each history slot. The whole table is far
// larger than the model, so rows are computed, and their memory committed, on first use.
class HistoryTable {
 public:
  HistoryTable(const StoredNetwork& network, const Kernel& kernel);
  HistoryTable(const HistoryTable&) = delete;
  HistoryTable& operator=(const HistoryTable&) = delete;
  ~HistoryTable();

  // Thread-safe.
  const float* row(WordId word, size_t slot) const {
    const size_t block = word / kWordsPerBlock;
    if (!ready_[block].load(std::memory_order_acquire)) [[unlikely]]
      fill(block);
    return rows_ + word * word_size_ + slot * row_size_;
  }

 private:
  // One word's rows cost a pass over the weights, and so do this many words'. Ids follow
  // frequency, so the neighbours are likely to be wanted too.
  static constexpr size_t kWordsPerBlock = kRowsPerPass;

  void fill(size_t block) const;

  const StoredNetwork& network_;
  const Kernel& kernel_;
  size_t row_size_;
  size_t word_size_;
  size_t mapped_bytes_;
  void* mapping_;
  float* rows_;
  mutable std::vector<std::atomic<bool>> ready_;
  mutable std::mutex filling_;
};

}  // namespace hybrid_mt
