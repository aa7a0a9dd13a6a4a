// Makes the waits of std's channels wait for the queue itself.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// A thread that finds a channel empty or full signs on as a waiter, parks, and tries again. That
// protocol is trusted, and its interleavings would multiply the executions for each message.
// Without it the thread just tries again, which is a waiting loop like any other. A rendezvous
// channel stays as it is, since its messages travel through the list of waiters.
void replaceChannelWaits(llvm::Module& module);

}  // namespace heddle::compile
