#include "common/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace hybrid_mt {

void parallel_for(size_t count, size_t threads, const std::function<void(size_t)>& task,
                  const Progress& progress) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> done = 0;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto work = [&](bool reports) {
    try {
      for (size_t index; (index = next++) < count;) {
        task(index);
        const double share = static_cast<double>(++done) / count;
        if (reports && progress) progress(share);
      }
    } catch (...) {
      next = count;
      const std::lock_guard lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::thread> workers;
  try {
    while (workers.size() + 1 < std::min(threads, count)) workers.emplace_back(work, false);
  } catch (const std::system_error&) {
    // The system has no more threads to give; those that started share the work.
  }
  work(true);
  for (std::thread& worker : workers) worker.join();
  if (failure) std::rethrow_exception(failure);
}

Progress part_of(const Progress& whole, double begin, double end) {
  return [=](double share) {
    if (whole) whole(begin + share * (end - begin));
  };
}

}  // namespace hybrid_mt
