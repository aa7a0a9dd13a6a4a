// Workers that are copies of this process.
#pragma once

#include <functional>
#include <memory>

#include "workers/worker_pool.hpp"

namespace heddle::workers {

// Starts up to `most` workers, each of which calls `serve`, and replaces those that die. With a
// `tokenPipe`, each but the first needs a byte from that FIFO, and gives it back at the end. One
// worker would gain nothing, so none starts until two can.
[[nodiscard]] std::unique_ptr<WorkerPool> makeForkedPool(std::size_t most,
                                                         const std::string& tokenPipe,
                                                         std::function<void(Link&)> serve);

}  // namespace heddle::workers
