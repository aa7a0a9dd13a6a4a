// Workers that are threads of this process, for a search whose caller observes each execution.
#pragma once

#include <functional>
#include <memory>

#include "workers/worker_pool.hpp"

namespace heddle::workers {

// Starts `count` threads, each of which calls `serve` with its number. If that throws, the pool's
// `receive` throws the same exception. Destroying the pool waits for each thread to reach a pause
// in its search, since a thread cannot be killed.
[[nodiscard]] std::unique_ptr<WorkerPool> makeThreadPool(
    std::size_t count, std::function<void(std::size_t, Link&)> serve);

}  // namespace heddle::workers
