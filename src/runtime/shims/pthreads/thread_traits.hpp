// What the C library and the kernel know of each thread: its stack, signal mask, name and
// scheduling. A thread takes them from its attributes, or else from its creator.
#pragma once

#include <pthread.h>

#include <csignal>

#include "runtime/core/machine.hpp"
#include "runtime/shims/pthreads/attributes.hpp"

namespace heddle::runtime {

// Any thread may change these. Each is 0 until one does.
enum class Property : std::uint8_t { Name, Scheduling, Affinity };

struct ThreadTraits {
  std::array<Value, 3> properties{};  // as the thread itself last saw them
  std::uint64_t stackSize = kDefaultStackSize;
  std::uint64_t guardSize = 4096;
  Address stackEnd = 0;  // of a stack that the program provides
  std::uint64_t signalMask = 0;
  bool operator==(const ThreadTraits&) const = default;
};

// Of another thread, only the stack's can be relied on.
[[nodiscard]] ThreadTraits traitsOf(const Thread& thread);
void setSignalMask(std::uint64_t mask);

// Before the spawn of `child`. `attributes` is the runtime's own copy, or null. Returns the error
// number.
[[nodiscard]] int passOnTraits(Thread& child, const pthread_attr_t* attributes);
// At the end of the running thread.
void leaveProvidedStack();

// The running thread's priority, which is 0 unless its policy is a real-time one.
[[nodiscard]] int realTimePriority();
// The processors that a thread has been bound to, or 0.
[[nodiscard]] std::uint32_t affinityOf(const Thread& thread);

// The thread that a system call names, where 0 is the caller. Null if there is none.
[[nodiscard]] Thread* threadOfKernelId(int id);
// As the kernel does, these cut a name to 15 bytes, and store 16.
void setThreadName(const Thread& thread, const char* name);
void getThreadName(const Thread& thread, char* buffer);

void attachThreadTraits(Observers& observers);

}  // namespace heddle::runtime
