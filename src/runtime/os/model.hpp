// How to give a library function a model.
//
// When it is loaded, each import of the checked executable is bound to the model of its name, if
// there is one. Otherwise it stays as it is if isHarmless says so. Any other ends the run as
// unsupported when it is called.
//
// A model runs on the calling thread's fiber, in every replay. So its result may depend only on
// that thread's history and on what happens before it, and it may have no effect that a reset does
// not undo. A run may end at any access or event without unwinding, so a model must not own memory
// across an event. It reaches the program's memory through memory/plain.hpp, and keeps its own
// state as core/state.hpp offers.
#pragma once

#include <string_view>

#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/accesses.hpp"

// HEDDLE_MODEL(size_t, strlen)(const char* text) { ... }    It can be called as model_strlen.
#define HEDDLE_MODEL(Result, name) extern "C" [[gnu::visibility("default")]] Result model_##name

// Gives `name` the model of `existing`, which must be in the same file.
#define HEDDLE_ALIAS(name, existing)       \
  extern "C" [[gnu::visibility("default"), \
               gnu::alias("model_" #existing)]] decltype(model_##existing) model_##name

namespace heddle::runtime {

// Whether a library function touches no memory of the program and has no effect.
[[nodiscard]] bool isHarmless(std::string_view name);

// The running thread's errno.
[[nodiscard]] int* errnoLocation();
inline int failWithErrno(int error) {
  store(errnoLocation(), error);
  return -1;
}

// Tells waiting loops that the thread changed state that lies outside the program's memory.
inline void noteChange() { addToLog(LogEntry::What::Change); }

// The program's output. It is kept only for a run that is reported.
void print(std::string_view text);

// The `futex` system call, for the model of `syscall`. Returns -1 and sets errno on failure.
long futexCall(void* word, int operation, unsigned value, const void* timeout, unsigned mask,
               bool mayWakeSpuriously);

// The running thread's id as the kernel would give it; the first thread's is the process's.
[[nodiscard]] int kernelThreadId();
constexpr int kProcessId = 1000;

}  // namespace heddle::runtime
