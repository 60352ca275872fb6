// Ways to share a table's work between threads without letting their number show in the result.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "common/parallel.h"

namespace hybrid_mt {

struct Workers {
  size_t threads = 1;
  Progress progress;

  Workers part(double begin, double end) const { return {threads, part_of(progress, begin, end)}; }
  void run(size_t count, const std::function<void(size_t)>& task) const {
    parallel_for(count, threads, task, progress);
  }
};

template <class T>
using Batches = std::vector<std::vector<T>>;

inline constexpr size_t kSentencesPerBatch = 1024;

inline size_t batch_count(size_t items, size_t per_batch) {
  return (items + per_batch - 1) / per_batch;
}

// Moves each value to the batch that bucket_of(value) names, keeping their order.
template <class T, class BucketOf>
Batches<T> regroup(Batches<T> batches, size_t bucket_count, const BucketOf& bucket_of,
                   const Workers& workers) {
  Batches<size_t> offsets(batches.size());
  workers.part(0, 0.3).run(batches.size(), [&](size_t batch) {
    offsets[batch].resize(bucket_count);
    for (const T& value : batches[batch]) ++offsets[batch][bucket_of(value)];
  });
  Batches<T> buckets(bucket_count);
  workers.part(0.3, 0.5).run(bucket_count, [&](size_t bucket) {
    size_t size = 0;
    for (auto& batch : offsets) size += std::exchange(batch[bucket], size);
    buckets[bucket].resize(size);
  });
  workers.part(0.5, 1).run(batches.size(), [&](size_t batch) {
    const std::vector<T> values = std::move(batches[batch]);
    for (const T& value : values) {
      const size_t bucket = bucket_of(value);
      buckets[bucket][offsets[batch][bucket]++] = value;
    }
  });
  return buckets;
}

// Calls take(make(i)) for each i below `count`. make() runs on all threads; take() runs on one at
// a time, in order. Only a few results wait for their turn, so memory stays bounded.
template <class Make, class Take>
void make_in_order(size_t count, const Workers& workers, const Make& make, const Take& take) {
  std::vector<std::optional<decltype(make(0))>> waiting(4 * std::min(workers.threads, count));
  std::mutex mutex;
  std::condition_variable changed;
  size_t taken = 0;
  bool failed = false;
  workers.run(count, [&](size_t index) {
    std::unique_lock lock(mutex);
    try {
      changed.wait(lock, [&] { return failed || index < taken + waiting.size(); });
      if (failed) return;
      lock.unlock();
      auto made = make(index);
      lock.lock();
      waiting[index % waiting.size()] = std::move(made);
      // The next slot is empty while its result is being taken, which keeps other threads out.
      while (!failed && waiting[taken % waiting.size()]) {
        auto next = std::exchange(waiting[taken % waiting.size()], std::nullopt);
        lock.unlock();
        take(*next);
        lock.lock();
        ++taken;
        changed.notify_all();
      }
    } catch (...) {
      if (!lock) lock.lock();
      failed = true;
      changed.notify_all();
      throw;
    }
  });
}

}  // namespace hybrid_mt
