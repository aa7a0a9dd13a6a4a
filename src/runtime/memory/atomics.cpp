#include "runtime/memory/atomics.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/memory/unshared.hpp"

namespace heddle::runtime {
namespace {

// Lets a replay notice that it has come to other code or another address.
std::uint64_t fingerprint(std::uint64_t returnAddress, Address address) {
  return (returnAddress & 0xffff'ffff) | (address ^ address >> 20) << 32;
}

// Only a load or an exchange may pass an uninitialised value on.
bool usesValue(const Action& action) {
  return action.guard != Test::Always || action.condition != Test::Always ||
         (action.update != Update::None && action.update != Update::Exchange);
}

// Some bytes without a value may be padding.
bool isWhollyUndefined(std::uint64_t undefined, const Action& action) {
  return undefined == (std::uint64_t{1} << action.size) - 1;
}

Access accessOf(Address address, const Action& action) {
  return {.address = address,
          .size = action.size,
          .writes = action.kind == Kind::Store || action.update != Update::None,
          .atomic = true,
          .declared = operationOf(action) == Operation::Declared};
}

// While there is one thread and one outcome, memory alone will do.
std::optional<AtomicResult> tryInStartUp(Address address, const Action& action) {
  addToLog(LogEntry::What::Unobservable);
  machine.afterAccessInStartUp = currentMark().entries;
  AtomicResult result;
  Value written = action.operand;
  if (action.kind == Kind::Read) {
    result.undefined = static_cast<std::uint16_t>(readBytes(pointerTo(address), action.size));
    if (usesValue(action) && isWhollyUndefined(result.undefined, action)) {
      reportUninitialised(accessOf(address, action));
    }
    std::memcpy(&result.old, pointerTo(address), action.size);
    result.wrote = action.writesOver(result.old);
    if (!action.admits(result.old) || (action.weak && result.wrote)) return std::nullopt;
    if (!result.wrote) return result;
    written = applyUpdate(action.update, result.old, action.operand, action.size);
  }
  storeBytes(pointerTo(address), &written, action.size);
  return result;
}

// Memory shows the latest write in coherence order, for plain reads, whichever write ran last.
void applyWrite(const Event& write) {
  AtomicObject& object = atomicObjectAt(write.action.location);
  const Graph& graph = machine.graph();
  if (write.position < graph.positionOf(object.applied)) return;
  object.applied = graph.stampOf(write);
  if (object.size == 4) {
    std::memcpy(pointerTo(object.address), &write.value, 4);
  } else if (object.size == 8) {
    std::memcpy(pointerTo(object.address), &write.value, 8);
  } else {
    std::memcpy(pointerTo(object.address), &write.value, object.size);
  }
  if (object.undefined == 0) return;
  forEachGranule(object.address, object.size, [](Address part, std::uint64_t size) {
    cellOf(part).undefined &= ~maskOf(part, size);
  });
}

[[gnu::noinline]] AtomicResult loadPart(Address address, Extent whole, Action action) {
  const Action narrow = action;
  action.size = whole.size;
  action.guard = Test::Always;
  const Mark start = currentMark();
  AtomicResult result = accessAtomic(whole.address, action);
  const std::uint64_t offset = address - whole.address;
  result.old = truncate(result.old >> (8 * offset), narrow.size);
  result.undefined = (result.undefined >> offset) & ((1U << narrow.size) - 1);
  if (!narrow.admits(result.old)) stopSpinning(start.steps, start.steps);
  return result;
}

[[noreturn, gnu::cold]] void rejectUnchecked(Address address) {
  static_cast<void>(*pointerTo<const volatile char>(address));  // a wild pointer is a crash
  unsupported("an atomic access to a shared library's own memory");
}

// If a loop's read was retracted, makes its second attempt wait for another value.
void guardAgainstIdling(Action& action) {
  Thread& self = *machine.self;
  if (std::exchange(self.idleSite, 0) != action.site) return;
  action = once(action, Test::NotEqual, self.knownIdle);
  action.spins = true;
}

// Waiting for garbage to change would look like a hang.
void checkWaitIsDefined(const Access& access, const Action& action) {
  if (isWhollyUndefined(atomicObjectAt(action.location).undefined, action) &&
      machine.graph().location(action.location).writes.empty()) {
    reportUninitialised(access);
  }
}

}  // namespace

AtomicResult resultOf(const Event& event) {
  if (!event.reads()) return {.wrote = true};
  return {.old = machine.graph().valueRead(event),
          .wrote = event.writes,
          .spurious = event.spurious,
          .undefined = event.source == kInitial ? atomicObjectAt(event.action.location).undefined
                                                : std::uint16_t{0}};
}

AtomicResult accessAtomicWith(Address address, Action& action) {
  if (!isChecked(address)) [[unlikely]]
    rejectUnchecked(address);
  if (isUnshared(address)) [[unlikely]]
    return accessUnshared(address, action);
  if (!machine.concurrent) [[unlikely]] {
    if (const std::optional<AtomicResult> result = tryInStartUp(address, action)) return *result;
    leaveStartUp();
  }
  const Access access = accessOf(address, action);
  if (!partlyReadExtents->empty() && !access.writes) [[unlikely]] {
    if (const auto whole = widerExtent(address, action.size))
      return loadPart(address, *whole, action);
  }
  machine.observers.beforeAtomic(action, address);
  action.site = fingerprint(action.site, address);
  Thread& self = *machine.self;
  if (self.idleSite != 0) [[unlikely]]
    guardAgainstIdling(action);

  // The address is resolved anew after each pause, since others may have freed or written it.
  Execution& execution = *machine.execution;
  beforeEvent(address, action);
  for (;; pause()) {
    if (execution.mustWait(machine.id)) continue;
    if ((cellOf(address).flags & Cell::kCounted) != 0) [[unlikely]]
      machine.observers.countAccessed(address, action.size);
    const Resolved resolved = resolve(access);
    action.location = resolved.location;
    if (action.guard != Test::Always) checkWaitIsDefined(access, action);
    const Event* event = execution.perform(machine.id, action);
    if (event == nullptr) continue;
    afterEvent(*event, address);
    if (event->writes) {
      if (resolved.hasUnorderedRead) [[unlikely]]
        checkAgainstPlainReads(access);
      applyWrite(*event);
      if (operationOf(action) == Operation::Lock) machine.observers.lockTaken();
      if (operationOf(action) == Operation::Unlock) endFootprint();
      if (action.location == self.watchedLock && (operationOf(action) == Operation::Unlock ||
                                                  operationOf(action) == Operation::ReadUnlock)) {
        machine.observers.watchedLockReleased();
      }
    }
    const AtomicResult result = resultOf(*event);
    if (result.undefined != 0 && usesValue(action) && isWhollyUndefined(result.undefined, action)) {
      reportUninitialised(access);
    }
    return result;
  }
}

AtomicResult accessHidden(Address key, Action action) {
  if (!machine.concurrent) leaveStartUp();
  action.site = fingerprint(0, key);
  const Address shown =
      operationOf(action) == Operation::Sleep ? machine.self->sleepsOn : key & ~kSecondWord;
  beforeEvent(shown, action);
  for (;; pause()) {
    if (machine.execution->mustWait(machine.id)) continue;
    action.location = resolveHidden(key);
    if (const Event* event = machine.execution->perform(machine.id, action)) {
      afterEvent(*event, shown);
      return resultOf(*event);
    }
  }
}

}  // namespace heddle::runtime
