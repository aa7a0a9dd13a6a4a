// `heddle robust` for compiled code: says which events are the program's behaviour, and makes a
// cycle among them a fault.
#pragma once

namespace heddle::runtime {

// Before each atomic access that may become an event.
void noteAccessForRobustness();

// At the end of a run, even one that was discarded or failed. A cycle takes the place of the run's
// fault, of which it may well be the cause.
void judgeRobustness();

}  // namespace heddle::runtime
