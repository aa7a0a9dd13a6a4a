// Saved states of the whole machine, from which a run can start in place of replaying.
//
// A snapshot is the state after a replay of a graph's first events and of nothing else. So it
// serves each later graph that begins with those events. The first is the end of start-up.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

// At the end of start-up. It takes the baseline too.
void setFirstSnapshot();
void returnToFirstSnapshot();
// Makes a whole run of machine.execution. A traced one starts from the first snapshot.
void runFromSnapshot();

}  // namespace heddle::runtime
