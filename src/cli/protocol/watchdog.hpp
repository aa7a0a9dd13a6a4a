// Gives a verdict where a protocol's own code takes the search down with it: by a signal, by exit,
// or by a loop that makes no event, which the search cannot leave however long or large it grows.
#pragma once

#include <csignal>
#include <thread>
#include <vector>

#include "options/settings.hpp"

namespace heddle::cli {

// One at a time. It also watches the workers that are forked while it lives.
class Watchdog {
 public:
  explicit Watchdog(const Settings& settings);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

 private:
  std::vector<int> handled_;
  stack_t previousStack_{};
  std::thread thread_;
};

}  // namespace heddle::cli
