#include "runtime/memory/races.hpp"

#include <bit>

#include "runtime/core/faults.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/atomic_objects.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

Point pointOf(const Access& access) {
  Point point = here();
  point.address = access.address;
  point.size = access.size;
  point.writes = access.writes;
  point.atomic = access.atomic;
  point.frees = access.frees;
  point.traceStep = findTraceStep([&](const TraceStep& step) { return step.thread == machine.id; });
  if (point.traceStep) {
    const TraceStep& step = trace().steps[*point.traceStep];
    const bool isEvent = step.what == TraceStep::What::Event;
    if (step.address != access.address || isEvent != access.atomic) point.traceStep.reset();
  }
  return point;
}

void completeFromTrace(Point& point) {
  if (!point.traceStep) return;
  const TraceStep& step = trace().steps[*point.traceStep];
  point.thread = step.thread;
  point.stack = step.stack;
  point.after = step.event;
  point.address = step.address;
  point.size = step.size;
}

// A free that the earlier access does not even precede causally could as well have come first.
[[noreturn]] void reportConflict(const Access& access, Point earlier, Step earlierSteps) {
  machine.observers.conflictFound(
      std::max(access.address, earlier.address),
      std::min(access.address + access.size, earlier.address + earlier.size));
  completeFromTrace(earlier);
  const ConstView causalPrefix =
      machine.graph().causalPrefix(machine.execution->currentOf(machine.id));
  if (access.frees && causalPrefix[indexOf(earlier.thread)] <= earlierSteps) {
    fail({.verdict = Verdict::UseAfterFree, .point = earlier, .other = pointOf(access)});
  }
  fail({.verdict = Verdict::Race, .point = pointOf(access), .other = earlier});
}

[[noreturn]] void reportAtomicRace(const Access& access, const Event& event) {
  const AtomicObject& object = atomicObjectAt(event.action.location);
  const Stamp stamp = machine.graph().stampOf(event);
  Point earlier{.thread = event.thread,
                .after = stamp,
                .address = object.address,
                .size = object.size,
                .writes = event.writes,
                .atomic = true};
  earlier.traceStep = findTraceStep([&](const TraceStep& step) {
    return step.what == TraceStep::What::Event && step.event == stamp;
  });
  if (!earlier.traceStep) earlier.stack = machine.thread(event.thread).waitingAt.stack;
  reportConflict(access, earlier, event.step);
}

}  // namespace

std::optional<Point> findFree(Address begin) {
  Point point{.writes = true, .frees = true};
  point.traceStep = findTraceStep([&](const TraceStep& step) {
    return step.what == TraceStep::What::Free && step.address == begin;
  });
  if (!point.traceStep) return std::nullopt;
  completeFromTrace(point);
  return point;
}

void reportBadAddress(const Access& access, Address part, std::uint8_t mask) {
  const Cell& cell = cellOf(part);
  Fault fault{.verdict = Verdict::OutOfBounds, .point = pointOf(access)};
  const Address bad = (part & ~(kGranule - 1)) + std::countr_zero<std::uint8_t>(mask & ~cell.live);
  if (const Block* block = blockNear(bad);
      block != nullptr && isDead(*block) && bad - block->begin < block->size) {
    fault.verdict = Verdict::UseAfterFree;
    fault.other = findFree(block->begin);
  } else if (block != nullptr && (cell.flags & Cell::kFreed) != 0 &&
             bad - block->begin < block->size) {
    fault.verdict = Verdict::UseAfterFree;  // of an object that has ended before its block
  }
  fail(std::move(fault));
}

void reportRace(const Access& access, Address part, std::uint8_t mask, const Record& record) {
  if (machine.observers.excusesRace(record.thread, record.detail)) return;
  const Address byte =
      (part & ~(kGranule - 1)) + std::countr_zero<std::uint8_t>(mask & record.mask);
  const bool writes = record.what == Record::What::Write;
  Point earlier{.thread = record.thread,
                .after = machine.graph().before(record.thread, record.detail),
                .address = byte,
                .size = static_cast<std::uint64_t>(std::popcount<std::uint8_t>(mask & record.mask)),
                .writes = writes};
  earlier.traceStep = findTraceStep([&](const TraceStep& step) {
    return step.thread == record.thread && byte - step.address < step.size &&
           (writes ? step.what == TraceStep::What::Write || step.what == TraceStep::What::Allocate
                   : step.what == TraceStep::What::Read);
  });
  reportConflict(access, earlier, record.detail);
}

void reportUninitialised(const Access& access) {
  fail({.verdict = Verdict::Uninitialised, .point = pointOf(access)});
}

void checkAgainstAtomics(const Access& access, LocationId location) {
  if (const Event* event = findUnordered(location, access.writes)) reportAtomicRace(access, *event);
  AtomicObject& object = atomicObjectAt(location);
  (access.writes ? object.ended : object.isReadOtherwise) = true;
}

}  // namespace heddle::runtime
