// The start and the end of the program, and the handlers that run at the end of it or of a thread.
#pragma once

#include "runtime/core/observers.hpp"
namespace heddle::runtime {

using MainFunction = int (*)(int, char**, char**);

// The first thread's routine: constructors, main, exit.
[[noreturn]] void runProgram(MainFunction main, int argc, char** argv);

void atProgramExit(void (*handler)(void*), void* argument);
// `endsVariable`: it is the destructor of the thread-local variable at `argument`.
void atThreadExit(void (*handler)(void*), void* argument, bool endsVariable = false);

// Other threads go on until they end or block.
[[noreturn]] void exitProgram(int status, bool runHandlers);
// Runs the thread's destructors and ends it.
[[noreturn]] void exitThread(void* result);
// Whether this is the thread that Heddle adds once main has left by pthread_exit, still waiting.
[[nodiscard]] bool awaitsLastThread(const Thread& thread);

void attachLifecycle(Observers& observers);

}  // namespace heddle::runtime
