#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "nnjm/stored_network.h"

namespace hybrid_mt {

// Precomputed rows for each target word. The whole table is far larger than the model, so they are
// computed, and their memory committed, on first use.
class WordRows {
 public:
  using Fill = std::function<void(WordId first, size_t count, void* rows)>;

  WordRows(size_t words, size_t bytes_per_word, Fill fill);
  WordRows(const WordRows&) = delete;
  WordRows& operator=(const WordRows&) = delete;
  ~WordRows();

  // Thread-safe.
  template <class T>
  const T* of(WordId word) const {
    const size_t block = word / kWordsPerBlock;
    if (!ready_[block].load(std::memory_order_acquire)) [[unlikely]]
      fill_block(block);
    return reinterpret_cast<const T*>(rows_ + word * bytes_per_word_);
  }

 private:
  // One word's rows cost a pass over the weights, and so do this many words'. Ids follow
  // frequency, so the neighbours are likely to be wanted too.
  static constexpr size_t kWordsPerBlock = kRowsPerPass;

  void fill_block(size_t block) const;

  size_t words_;
  size_t bytes_per_word_;
  Fill fill_;
  size_t mapped_bytes_;
  void* mapping_;
  std::byte* rows_;
  mutable std::vector<std::atomic<bool>> ready_;
  mutable std::mutex filling_;
};

// What each of these words adds to the hidden layer: one padded row per history slot.
void history_rows(const StoredNetwork& network, const Kernel& kernel, WordId first, size_t count,
                  float* rows);

}  // namespace hybrid_mt
