// Attribute objects are plain data, which glibc's own functions can fill in. Heddle adds a mark to
// tell those that are initialised, in bits of their first word that glibc never sets.
#pragma once

#include <pthread.h>

#include <cstring>

#include "runtime/memory/plain.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

namespace heddle::runtime {

constexpr std::uint32_t kAttributeMarkBits = 0x0f00'0000;
constexpr std::uint32_t kAttributeMark = 0x0a00'0000;

// Returns the old mark.
inline std::uint32_t exchangeMark(void* attributes, std::uint32_t mark) {
  std::uint32_t word = 0;
  std::memcpy(&word, attributes, sizeof word);
  const std::uint32_t marked = (word & ~kAttributeMarkBits) | mark;
  std::memcpy(attributes, &marked, sizeof marked);
  return word & kAttributeMarkBits;
}

// A copy for glibc's functions.
template <typename Attributes>
Attributes loadAttributes(const Attributes* attributes) {
  Attributes copy = load(attributes);
  if (exchangeMark(&copy, 0) != kAttributeMark) {
    reportLockMisuse("a use of an attributes object that is destroyed or was never initialised");
  }
  return copy;
}

template <typename Attributes>
void storeAttributes(Attributes* attributes, Attributes copy) {
  exchangeMark(&copy, kAttributeMark);
  store(attributes, copy);
}

// glibc's layout of pthread_attr_t on 64-bit machines. It would keep the affinity and the signal
// mask on its own heap, which no run may change, so those two are where it has unused bytes.
struct ThreadAttributes {
  int priority;
  int policy;
  int flags;
  std::uint32_t processors;  // the first 32, or 0 if not set
  std::size_t guardSize;
  Address stackEnd;       // of a stack that the program provides
  std::size_t stackSize;  // 0: the default
  Address extension;
  std::uint64_t signalMask;  // 0 if not set; else it has kSignalMaskIsSet
};
static_assert(sizeof(ThreadAttributes) <= sizeof(pthread_attr_t));
constexpr std::uint64_t kSignalMaskIsSet = 1U << 8;  // SIGKILL's bit, which no mask can have

inline ThreadAttributes fieldsOf(const pthread_attr_t& attributes) {
  ThreadAttributes fields{};
  std::memcpy(&fields, &attributes, sizeof fields);
  return fields;
}

// For a thread that is created without attributes, or without a size.
[[nodiscard]] std::optional<pthread_attr_t> changedDefaultAttributes();
[[nodiscard]] std::size_t defaultStackSize();

// As under the usual `ulimit -s`.
constexpr std::uint64_t kDefaultStackSize = std::uint64_t{8} << 20;

// The part of a set that Heddle keeps.
[[nodiscard]] std::uint32_t loadProcessors(std::size_t size, const cpu_set_t* set);

[[nodiscard]] std::uint64_t loadSignalMask(const sigset_t* set);

// Initialises `attributes` to those of a running thread. Only the fields of the stack are taken.
void describeThread(pthread_attr_t* attributes, bool isJoinable, const ThreadAttributes& stack);

}  // namespace heddle::runtime
