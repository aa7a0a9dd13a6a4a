// A call of `loom::model`, as rust/loom makes it. Start-up waits in it while it is explored.
#pragma once

#include <optional>

#include "runtime/core/evidence.hpp"
#include "runtime/core/observers.hpp"

namespace heddle::runtime::loom {

constexpr std::uint64_t kUnbounded = UINT64_MAX;

struct Bounds {
  std::uint64_t threads;
  std::uint64_t branches;
  std::uint64_t permutations;
  std::uint64_t preemptions;
  std::uint64_t nanoseconds;
};

struct Model {
  Bounds bounds;
  bool logs;
  CallStack caller;
};

// Null unless the first thread is in such a call.
[[nodiscard]] const Model* currentModel();
// Lets start-up go on. Unless `failure` is empty, the call panics with it.
void returnFromModel(std::string failure);

// After a complete run: a tracked block that is still there, and what the panic is to call it.
struct Leak {
  Fault fault;
  const char* keyword;
};
[[nodiscard]] std::optional<Leak> findTrackedLeak();

void attachModels(Observers& observers);

}  // namespace heddle::runtime::loom
