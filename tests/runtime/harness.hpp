// Searches a function of the test as if it were a compiled program, with only the runtime's lowest
// layers. The function calls the hooks itself.
#pragma once

#include <functional>
#include <optional>

#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/accesses.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/heap.hpp"

namespace heddle::runtime {

struct Findings {
  std::uint64_t executions = 0;
  std::uint32_t restarts = 0;
  Verdict verdict = Verdict::Ok;
};

struct Check {
  Settings settings;
  std::function<void(Observers&)> attach = [](Observers&) {};
  // After each complete run.
  std::function<void()> inspect = [] {};

  // Each call has a machine of its own.
  Findings run(void (*main)()) const;
};

// In checked memory, and zero.
template <typename T>
T* make() {
  return static_cast<T*>(allocate(sizeof(T), alignof(T), Contents::Zero));
}

// Runs each function on a thread of its own, and joins them all.
template <typename T, void (*... kFunctions)(T*)>
void inParallel(T* shared) {
  const auto start = []<void (*kFunction)(T*)>(T* argument) {
    const auto routine = [](void* own) -> void* {
      kFunction(static_cast<T*>(own));
      return nullptr;
    };
    return &spawnThread(routine, argument);
  };
  for (Thread* thread : {start.template operator()<kFunctions>(shared)...}) joinThread(*thread);
}

inline int atomicLoad(int* word, Order order) {
  return static_cast<int>(accessAtomic(addressOf(word), loadOf(sizeof *word, order)).old);
}

inline void atomicStore(int* word, int value, Order order) {
  accessAtomic(addressOf(word), storeOf(sizeof *word, value, order));
}

inline void require(bool condition) {
  if (!condition) fail(Verdict::Assertion, "a requirement of the test is false");
}

}  // namespace heddle::runtime
