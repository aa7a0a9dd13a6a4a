// The reference counts of Arc and shared_ptr, which make no events while their order cannot matter.
//
// That holds while each release but the last can be paired with an increment of its own that
// happens before it, the last happens after all of them, and no other access is unordered with any.
// Then no order brings the count to zero any sooner. The first run that shows otherwise starts the
// search again, with events for that count.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime {

void attachReferenceCounts(Observers& observers);

}  // namespace heddle::runtime
