#include "runtime/memory/footprint.hpp"

#include <cstring>
#include <functional>

#include "runtime/memory/blocks.hpp"
#include "runtime/memory/shadow.hpp"

namespace heddle::runtime {
namespace {

using What = LogEntry::What;

template <typename Test>
bool anyEntry(const Thread& thread, Stretch stretch, Test test) {
  for (std::uint32_t index = stretch.from.entries; index != stretch.to.entries; index++) {
    if (test(thread.log[index % kLogSize])) return true;
  }
  return false;
}

template <typename Test>
bool anyAccess(const Thread& thread, Stretch stretch, Test test) {
  return anyEntry(thread, stretch, [&](const LogEntry& entry) {
    return (entry.what == What::Read || entry.what == What::Write) && test(entry);
  });
}

template <typename Test>
bool anyEvent(const Thread& thread, Stretch stretch, Test test) {
  for (Step step = stretch.from.steps; step < stretch.to.steps; step++) {
    if (test(machine.graph().at(thread.id, step))) return true;
  }
  return false;
}

bool isLoad(const Event& event) { return event.reads() && !event.writes; }

// A temporary that has gone, or the thread's own copy of a variable.
bool isPrivate(Address address) {
  if (slotOf(address) != machine.self->slot) return false;
  if (isInLocals(address)) return cellOf(address).live == 0;
  return blockNear(address)->storage == Region::Storage::ThreadLocal;
}

}  // namespace

// What the thread itself has put in its own blocks, such as the addresses of temporaries, follows
// from the rest.
void hashRead(Address part, std::uint64_t size) {
  Thread& self = *machine.self;
  std::uint64_t value = 0;
  std::memcpy(&value, pointerTo(part), size);
  const auto isOwn = [&](Address address) {
    return isChecked(address) && slotOf(address) == self.slot;
  };
  bool isNews = !isOwn(part) && !isOwn(value);
  for (std::uint32_t index = cellOf(part).head; index != 0 && !isNews;) {
    const Record& record = (*shadow)[index];
    index = record.next;
    isNews = (record.mask & maskOf(part, size)) != 0 &&
             (record.what == Record::What::Atomic ||
              (record.what == Record::What::Write && record.thread != self.id));
  }
  if (isNews) self.hashOfReads = mix(self.hashOfReads, value);
}

bool onlyAccessesMemory(const Thread& thread, Stretch stretch) {
  const auto hasOtherEffect = [](const LogEntry& entry) {
    return entry.what == What::Change || entry.what == What::Free || entry.what == What::Nest ||
           entry.what == What::Unnest;
  };
  return !anyEntry(thread, stretch, hasOtherEffect) &&
         !anyEvent(thread, stretch, std::not_fn(isLoad));
}

// A later write takes an earlier one's record away, but then it conflicts itself.
bool hasPlainConflict(const Thread& thread, Stretch stretch) {
  const Graph& graph = machine.graph();
  const ConstView before = graph.happensBefore(graph.before(thread.id, stretch.from.steps));
  return anyAccess(thread, stretch, [&](const LogEntry& access) {
    const std::uint8_t mask = maskOf(access.address, access.size);
    for (std::uint32_t index = cellOf(access.address).head; index != 0;) {
      const Record& record = shadow[index];
      index = record.next;
      if ((record.mask & mask) == 0) continue;
      if (record.what == Record::What::Atomic) return true;
      const bool isLater =
          record.thread != thread.id && before[indexOf(record.thread)] <= record.detail;
      if (isLater && (record.what == Record::What::Write || access.what == What::Write))
        return true;
    }
    return false;
  });
}

bool hasStaleLoad(const Thread& thread, Stretch stretch) {
  return anyEvent(thread, stretch, [](const Event& event) {
    return isLoad(event) && event.source != machine.graph().lastWrite(event.action.location);
  });
}

bool staysWithin(Stretch inner, Stretch outer) {
  const Thread& self = *machine.self;
  const auto isNewPlace = [&](const LogEntry& access) {
    const auto covers = [&](const LogEntry& other) {
      return other.address <= access.address &&
             access.address + access.size <= other.address + other.size &&
             (other.what == What::Write || access.what == What::Read);
    };
    return !isPrivate(access.address) && !anyAccess(self, outer, covers);
  };
  const auto isNewLoad = [&](const Event& event) {
    return event.reads() && !anyEvent(self, outer, [&](const Event& other) {
             return other.action.location == event.action.location;
           });
  };
  return !anyAccess(self, inner, isNewPlace) && !anyEvent(self, inner, isNewLoad);
}

}  // namespace heddle::runtime
