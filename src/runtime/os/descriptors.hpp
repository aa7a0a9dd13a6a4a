// The descriptors with which an event loop wakes itself: an eventfd, an epoll instance, and a
// socket pair that nobody writes. None of them reaches outside the program.
//
// Each object has a hidden lock, as in the kernel. All that can change in it is read and written
// under that lock, so every replay finds the same.
#pragma once

#include <sys/types.h>

#include "runtime/core/state.hpp"

namespace heddle::runtime {

struct KernelObject {
  enum class Kind : std::uint8_t { Counter, Poller, Socket };

  struct Interest {
    KernelObject* source;
    int descriptor;
    std::uint32_t events;  // 0 once a one-shot interest has fired
    std::uint64_t data;
    bool mayBeReady;
    bool isReported = false;  // by the wait that is under way
  };

  Kind kind;
  bool blocks;
  bool isSemaphore = false;
  void* queue = nullptr;  // the address of its lock and its sleepers

  std::uint64_t count = 0;         // of a counter
  KernelObject* poller = nullptr;  // that watches a counter
  RunList<Interest> interests;     // of a poller

  void lock() const;
  void unlock() const;
  // In place of unlock. Returns false for a timeout.
  [[nodiscard]] bool unlockAndSleep(bool mayTimeOut) const;
  void wakeAll() const;
};

[[nodiscard]] int openObject(KernelObject object, bool closesOnExec);
// Returns it locked. A descriptor that is closed, or that no model made, is unsupported.
KernelObject& lockObjectOf(int descriptor);

[[nodiscard]] bool isObject(int descriptor);
[[nodiscard]] KernelObject::Kind kindOfObject(int descriptor);
ssize_t readObject(int descriptor, void* buffer, std::size_t size);
ssize_t writeObject(int descriptor, const void* data, std::size_t size);

// Tells a poller that one of its sources has changed.
void notifyPoller(KernelObject& poller, const KernelObject& source);

}  // namespace heddle::runtime
