// What C and C++ leave to the library, and glibc and libstdc++ happen to do in only one way: an
// attempt on a free lock may fail, and std::async may defer unless it is told not to.
//
// Executions that need either are uncounted. Their number grows with the calls, not with the
// combinations of calls: an execution has at most one spurious failure, and a thread defers one
// task, or all from one on.
#pragma once

namespace heddle::runtime {

// Whether the attempt that the running thread is about to make fails without a look at the lock.
// None does before there are threads.
[[nodiscard]] bool tryFailsSpuriously();

}  // namespace heddle::runtime
