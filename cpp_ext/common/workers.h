// Ways to share work between threads without letting their number show in the result.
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

inline constexpr size_t kSentencesPerBatch = 1024;

inline size_t batch_count(size_t items, size_t per_batch) {
  return (items + per_batch - 1) / per_batch;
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
