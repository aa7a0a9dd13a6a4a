// Threads that could change places, so that the search need try only one order of them (see Graph).
//
// Symmetric threads run one function on one argument, and their parent makes no event between their
// spawns but other spawns. Whatever else could tell them apart is watched for. It starts the search
// again, and then no threads are symmetric threads.
#pragma once

#include "runtime/core/observers.hpp"
#include "runtime/core/thread.hpp"

namespace heddle::runtime {

// To join just one symmetric thread would tell them apart. So their joins are put off until the
// last, and what the joiner does meanwhile is unordered with all of them. Returns false if this is
// no such join.
[[nodiscard]] bool joinSymmetric(Thread& thread, bool needsResult);

// The running thread learns which one it is.
void noteIdentityIsUsed();
// The value of an address in some thread's arena decides something, as in an order or a hash.
void noteAddressIsUsed(Address address);
// For a caller that starts the search again itself.
void forbidSymmetry();
// Time follows happens-before too, and no race would show that some of that is missing.
void noteClockIsUsed();

// After any run. Returns whether the search must start again.
[[nodiscard]] bool learnFromSymmetry();

void attachSymmetry(Observers& observers);

}  // namespace heddle::runtime
