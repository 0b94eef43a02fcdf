// A parallel loop on XLA's own threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>

#include "xla/ffi/api/ffi.h"

namespace ffi = xla::ffi;

// Calls `body` with each index below `count`. `work` is the multiply-adds of them all.
// The caller works too, and waits for no thread that has not begun, so a busy pool cannot block it.
template <typename Body>
void ParallelFor(ffi::ThreadPool& pool, int64_t count, int64_t work, Body body) {
  constexpr int64_t kWorthAThread = 1 << 19;
  struct Progress {
    std::atomic<int64_t> begun{0}, done{0};
  };
  auto progress = std::make_shared<Progress>();
  int64_t threads = std::min({pool.num_threads(), count, work / kWorthAThread});
  int64_t share = std::max<int64_t>(count / (8 * std::max<int64_t>(threads, 1)), 1);
  auto take_turns = [progress, count, share, &body] {
    for (int64_t first; (first = progress->begun.fetch_add(share)) < count; progress->done += share) {
      for (int64_t i = first; i < std::min(first + share, count); ++i) body(i);
    }
  };
  for (int64_t i = 1; i < threads; ++i) pool.Schedule(decltype(take_turns)(take_turns));
  take_turns();
  while (progress->done < count) std::this_thread::yield();
}
