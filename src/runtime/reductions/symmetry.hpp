// Symmetry reduction: of threads that could change places, the search tries only one order.
//
// Paper: Spore (Kokologiannakis, Marmanis and Vafeiadis, PLDI 2024). graph/graph.hpp has the rule
// that orders such threads. This module decides which threads of a compiled program qualify.
//
// Condition: the threads run one function on one argument, and their parent makes no event between
// their spawns but other spawns.
//
// Why it is sound: exchanging two such threads turns any execution into another with the same
// verdict, so one of the two is enough.
//
// What would break it: anything that tells the threads apart. A thread may ask for its identity,
// the program may order or hash their addresses, or it may join one alone or use its result. Under
// a weak model, the rule can also lose an execution whose program order, reads-from and coherence
// have a cycle. Each of these is watched for, and starts the search again without the reduction.
#pragma once

#include "runtime/core/observers.hpp"
#include "runtime/core/thread.hpp"

namespace heddle::runtime {

// To join just one thread of a symmetric group would tell them apart. So their joins are put off
// until the last, and what the joiner does meanwhile is unordered with all of them. Returns false
// if this is no such join.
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
