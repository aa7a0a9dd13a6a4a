#include "runtime/loops/gaps.hpp"

#include <algorithm>

#include "runtime/core/call_stacks.hpp"
#include "runtime/core/state.hpp"
#include "runtime/loops/periods.hpp"
#include "runtime/memory/footprint.hpp"

namespace heddle::runtime {
namespace {

// The thread's state just after an unlock.
struct Opening {
  Address loop;
  Step series;
  std::uint64_t state;
  Step step;
};

struct Gaps {
  GapWatch watch;
  Step head;
  RunList<Opening> openings;
};
const PerThread<Gaps> gaps;

void onOpening() {
  Thread& self = *machine.self;
  self.watchedLock = kNoLocation;
  Gaps& own = *gaps;
  std::uint64_t state = mix(self.hashOfReads, hashOfCallStack());
  for (Step step = own.head; step < machine.step; step++) {
    const Event& event = machine.graph().at(self.id, step);
    // A library's word may count other waiters, on which nothing that this thread does depends.
    if (event.accesses() && !looksAtValue(event)) continue;
    const Value outcome = event.reads() ? machine.graph().valueRead(event) : event.value;
    state = mix(mix(state, static_cast<std::uint64_t>(outcome)),
                static_cast<std::uint64_t>(outcome >> 64) + (event.spurious ? 1 : 0));
  }
  Opening* const earlier = std::ranges::find_if(own.openings, [&](const Opening& each) {
    return each.loop == own.watch.loop && each.series == own.watch.series && each.state == state;
  });
  if (earlier != own.openings.end()) {
    endPeriod(own.watch.loop, earlier->step, own.watch.period, own.watch.movesOn);
    // Periods must not overlap.
    own.openings.removeIf([&](const Opening& each) { return each.loop == own.watch.loop; });
  }
  own.openings.push({own.watch.loop, own.watch.series, state, machine.step});
}

}  // namespace

void watchForGap(const GapWatch& watch) {
  gaps->watch = watch;
  gaps->head = machine.step;
  machine.self->watchedLock = watch.period.gap;
  machine.self->hashOfReads = watch.state;
}

void attachGaps(Observers& observers) { observers.watchedLockReleased.attach(onOpening); }

}  // namespace heddle::runtime
