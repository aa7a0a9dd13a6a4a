// The plain accesses that a thread makes just after it takes a lock or wakes spuriously. They are
// logged in its write log, so that a loop's marks say which came before an iteration and which in
// it.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

// Logs the running thread's next accesses, up to a limit.
inline void beginFootprint() { machine.self->accessesToLog = 200; }
inline void endFootprint() { machine.self->accessesToLog = 0; }
// Whether every access since beginFootprint is logged.
[[nodiscard]] inline bool isFootprintWhole() { return machine.self->accessesToLog != 0; }

// Adds a read of one granule to Thread::hashOfReads.
void hashRead(Address part, std::uint64_t size);

// `part` lies in one granule.
inline void addToFootprint(Address part, std::uint64_t size, bool writes) {
  if (!writes && machine.self->watchedLock != kNoLocation) [[unlikely]]
    hashRead(part, size);
  if (machine.self->accessesToLog == 0) [[likely]]
    return;
  machine.self->accessesToLog--;
  addToLog(writes ? LogEntry::What::Write : LogEntry::What::Read, part, size);
}

// What one thread did between two of its marks.
struct Stretch {
  Mark from;
  Mark to;
};

// Whether it only loads, and makes plain accesses and allocations.
[[nodiscard]] bool onlyAccessesMemory(const Thread& thread, Stretch stretch);
// Whether another thread has since made a plain access that conflicts with one of the stretch.
[[nodiscard]] bool hasPlainConflict(const Thread& thread, Stretch stretch);
// Whether some load of the stretch has been overtaken by a newer write.
[[nodiscard]] bool hasStaleLoad(const Thread& thread, Stretch stretch);
// Whether each load and plain access of the running thread's `inner` is to a place that `outer`
// touched too, or to one that no other thread can see.
[[nodiscard]] bool staysWithin(Stretch inner, Stretch outer);

}  // namespace heddle::runtime
