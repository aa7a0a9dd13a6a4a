// The reference counts of Arc and shared_ptr make no events while their order cannot matter.
// This reduction is Heddle's own, and follows no paper.
//
// Condition: each release but the last can be paired with an increment of its own that happens
// before it. The last happens after all of them, and no other access is unordered with any.
//
// Why it is sound: the libraries only ask whether a release is the last. Under the condition, no
// other order of the updates brings the count to zero any sooner, so each gets the same answer.
//
// What would break it: two releases that compete to be the last, or a look at the count such as
// `strong_count`. The first run that shows one starts the search again, with events for that count.
// Under the models other than RC11 an update also orders the accesses around it, so there all
// counts make events.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime {

void attachReferenceCounts(Observers& observers);

}  // namespace heddle::runtime
