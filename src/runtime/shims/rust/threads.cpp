#include "runtime/shims/rust/threads.hpp"

#include <algorithm>

#include "runtime/choices/reuse.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/unshared.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/rust/panics.hpp"
#include "runtime/shims/rust/waits.hpp"

namespace heddle::runtime {
namespace {

using abi::RustRole;

// A scoped thread, known by its packet. The scope ends when each packet has been dropped.
struct Member {
  Address scope;
  Address packet;
  Step steps;  // of the thread that spawned it
  bool isAwaited = false;
  ThreadId droppedBy = kNoThread;  // the packet's last owner, after so many steps
  Step droppedAt = 0;
};

struct Books {
  std::uint64_t threadIds = 0;
  Address newPacket = 0;
  std::uint32_t spawnedBefore = 0;  // the new packet's thread
  RunList<Address> detached;        // packets whose handle went straight after the spawn
  RunList<Address> dropping;        // packets of which this thread was the last owner
  RunList<Member> members;
  Address awaitedScope = 0;
  std::optional<Step> dropsResultFrom;  // while it drops its own result, as a detached thread
};
const PerThread<Books> books;

// The slots of the threads whose result has a destructor that synchronises.
const Refinement<std::vector<std::uint32_t>> busyResults("busy-results");

constexpr AtomicResult kLastOwner{.old = 1, .wrote = true};
constexpr AtomicResult kNotLast{.old = 2, .wrote = true};

bool remove(RunList<Address>& packets, Address packet) {
  return packets.removeIf([&](Address each) { return each == packet; });
}

// Each thread numbers its children from a range of its own.
AtomicResult countThreadIds(const Action& action) {
  const std::uint64_t range = std::uint64_t{machine.self->slot - kImageSlots} * kMaxThreads;
  if (action.update == Update::None) return {.old = range + books->threadIds};
  noteChange();
  return {.old = range + books->threadIds++, .wrote = true};
}

bool hasJustSpawned() {
  const Thread& self = *machine.self;
  return self.spawned == books->spawnedBefore + 1 &&
         machine.graph().at(self.id, machine.step - 1).action.kind == Kind::Spawn;
}

bool hasBusyResult(const Thread& thread) {
  return std::ranges::count(*busyResults, thread.slot) != 0;
}

// The destructor could as well have run in the spawner, which may hold a lock that it needs.
void checkResultWasQuiet() {
  const std::optional<Step> from = std::exchange(books->dropsResultFrom, std::nullopt);
  for (Step step = from.value_or(machine.step); step < machine.step; step++) {
    const Event& event = machine.graph().at(machine.id, step);
    if (event.action.kind == Kind::Fence) continue;
    busyResults->push_back(machine.self->slot);
    restartSearch();
  }
}

bool isScoped(Address packet) {
  return std::ranges::any_of(machine.threads, [&](const auto& thread) {
    return machine.exists(*thread) &&
           std::ranges::count(books.of(thread->id).members, packet, &Member::packet) != 0;
  });
}

// No thread runs between a spawn and its spawner's next event. So a handle that is dropped there
// can be taken to go before the child's share, and neither needs an event. The packet's weak count
// comes here too, once the result is gone.
AtomicResult dropPacket(Address packet, const Action& action) {
  noteChange();
  checkResultWasQuiet();
  if (packet == books->newPacket && hasJustSpawned() &&
      !hasBusyResult(*machine.self->children[books->spawnedBefore])) {
    books->detached.push(packet);
    return kNotLast;
  }
  const ThreadId parent = machine.self->parent;
  const bool isDetached = parent != kNoThread && remove(books.of(parent).detached, packet);
  const AtomicResult result = isDetached ? kLastOwner : accessAtomic(packet, action);
  if (isDetached) books->dropsResultFrom = machine.step;
  if (result.old == 1) books->dropping.push(packet);
  notePacketDropped(packet, result.old == 1, isScoped(packet));
  return result;
}

// In an order that does not depend on the schedule.
template <typename Matches>
Member* findMember(Address scope, Matches matches) {
  Member* found = nullptr;
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    for (Member& member : books.of(thread->id).members) {
      if (member.scope == scope && machine.isOrdered(thread->id, member.steps) && matches(member) &&
          (found == nullptr || member.packet < found->packet)) {
        found = &member;
      }
    }
  }
  return found;
}

AtomicResult enterScope(Address scope, const Action& action) {
  if (books->newPacket == 0) return accessAtomic(scope, action);
  books->members.push({scope, books->newPacket, machine.step});
  return {.wrote = true};
}

AtomicResult leaveScope(Address scope, const Action& action) {
  checkResultWasQuiet();
  Member* const member =
      findMember(scope, [](const Member& each) { return remove(books->dropping, each.packet); });
  if (member == nullptr) return accessAtomic(scope, action);
  member->droppedBy = machine.id;
  member->droppedAt = machine.step;
  accessHidden(member->packet, storeOf(4, 1, Order::Release, Operation::Wake));
  return kNotLast;
}

// Waiting for one member brings those into view that it has spawned into the scope.
AtomicResult awaitScope(Address scope, const Action& action) {
  books->awaitedScope = scope;
  bool hasMembers = false;
  bool mayHaveParked = false;
  while (Member* member = findMember(scope, [](const Member& each) { return !each.isAwaited; })) {
    hasMembers = member->isAwaited = true;
    mayHaveParked = mayHaveParked || member->droppedBy == kNoThread ||
                    !machine.isOrdered(member->droppedBy, member->droppedAt);
    const Address packet = member->packet;
    accessHidden(packet, once(loadOf(4, Order::Acquire, Operation::ScopeEnd), Test::Equal, 1));
    noteScopedThreadEnded(packet);
  }
  // A count other than 0 sends the library's loop through `park`, and then here again.
  if (hasMembers && prepareParkOfScope(mayHaveParked)) return {.old = 1};
  return accessAtomic(scope, action);
}

AtomicResult lookAtPoison(Address flag, const Action& action) {
  const AtomicResult result = accessAtomic(flag, action);
  if (result.old != 0) notePoisonSeen();
  return result;
}

}  // namespace

bool isInAwaitedScope(ThreadId waiter, ThreadId other) {
  const ThreadId spawner = machine.threads[indexOf(other)]->parent;
  if (spawner == kNoThread) return false;
  const Graph& graph = machine.graph();
  return std::ranges::any_of(books.of(spawner).members, [&](const Member& member) {
    if (member.scope != books.of(waiter).awaitedScope || member.droppedBy != kNoThread)
      return false;
    for (Step step = member.steps; step < graph.eventsOf(spawner).size(); step++) {
      const Action& action = graph.at(spawner, step).action;
      if (action.kind == Kind::Spawn) return action.otherThread() == other;
    }
    return false;
  });
}

AtomicResult accessBookkeeping(RustRole role, Address address, const Action& action) {
  switch (role) {
    case RustRole::Private:
      makePrivate(address);
      return accessAtomic(address, action);
    case RustRole::ThreadIdCounter:
      return countThreadIds(action);
    case RustRole::CountOfHandle:
      makeImmortal(address);
      return kNotLast;
    case RustRole::SharePacket:
      neverReuse(address);
      books->newPacket = address;
      books->spawnedBefore = machine.self->spawned;
      return accessAtomic(address, action);
    case RustRole::DropPacket:
      return dropPacket(address, action);
    case RustRole::EnterScope:
      return enterScope(address, action);
    case RustRole::LeaveScope:
      return leaveScope(address, action);
    case RustRole::AwaitScope:
      return awaitScope(address, action);
    case RustRole::LookAtPoison:
      return lookAtPoison(address, action);
    default:
      return accessAtomic(address, action);
  }
}

}  // namespace heddle::runtime
