// The lock that each stdio function takes on its stream.
//
// While nobody holds one across calls it can only put output in order, and a program cannot read
// that back. So a stream has no lock, and printing makes no event and hides no race, until the
// program calls `flockfile` or an `_unlocked` function on it. The search then starts again.
#pragma once

#include <cstdio>

namespace heddle::runtime {

// Lasts for one call of a function that locks its stream.
class StreamLock {
 public:
  explicit StreamLock(const FILE* stream);
  StreamLock(const StreamLock&) = delete;
  StreamLock& operator=(const StreamLock&) = delete;
  ~StreamLock();

 private:
  int descriptor_;
  bool isTaken_;
};

// For a function that leaves the locking to its caller.
void useWithoutLock(const FILE* stream);

}  // namespace heddle::runtime
