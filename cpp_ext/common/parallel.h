#pragma once

#include <cstddef>
#include <functional>

namespace hybrid_mt {

// Told the share of a job that is done, from 0 to 1. It may throw, which is how Ctrl-C stops a
// long job, so call it every second or so, and only on the thread that started the job.
using Progress = std::function<void(double)>;

// Runs task(0) to task(count - 1) on up to `threads` threads, this one included, and rethrows the
// first exception. Tasks are handed out one by one, so each should be a sizeable piece of work.
void parallel_for(size_t count, size_t threads, const std::function<void(size_t)>& task,
                  const Progress& progress = {});

// The stretch from `begin` to `end` of a larger job's progress.
Progress part_of(const Progress& whole, double begin, double end);

}  // namespace hybrid_mt
