// C++ leaves more uses of its mutexes undefined than POSIX does of the locks inside them. The
// headers in compile/support/include mark those locks.
#pragma once

#include <pthread.h>

#include <optional>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// The kind of a std::shared_mutex's lock, which glibc treats as the default one.
constexpr unsigned kSharedMutexKind = 3;

[[nodiscard]] inline bool isCxxMutex(const pthread_mutex_t* mutex) {
  return mutex->__data.__spins == 1;
}

// At the end of the running thread. One that still owns a mutex is not reported at once, because
// the deadlock that often follows says more.
void noteAbandonedCxxMutex();
// At the end of a complete execution.
[[nodiscard]] std::optional<Fault> findAbandonedCxxMutex();

}  // namespace heddle::runtime
