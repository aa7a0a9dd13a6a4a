// The one interface through which higher layers and modes take part in a run.
//
// A lower layer never names a higher one. It calls a hook here, and whoever is interested has
// attached a function to that hook. checker/attachments.cpp lists them all, in the order in which
// they are called. An observer runs on the calling thread's fiber, and may end the run there.
#pragma once

#include <optional>
#include <vector>
#include "runtime/core/actions.hpp"
#include "runtime/core/thread.hpp"

namespace heddle::runtime {

template <typename Signature>
class Hook;

// The functions that observe one kind of occurrence.
template <typename Result, typename... Arguments>
class Hook<Result(Arguments...)> {
 public:
  void attach(Result (*observer)(Arguments...)) { observers_.push_back(observer); }
  [[nodiscard]] bool isObserved() const { return !observers_.empty(); }

  // Tells every observer. A hook with a result is a question instead: the first answer that is not
  // false, null or empty ends it.
  Result operator()(Arguments... arguments) const {
    for (const auto observer : observers_) {
      if constexpr (std::is_void_v<Result>) {
        observer(arguments...);
      } else if (Result answer = observer(arguments...)) {
        return answer;
      }
    }
    return Result();
  }

 private:
  std::vector<Result (*)(Arguments...)> observers_;
};

struct Observers {
  // Runs.
  // Before each run, and before start-up.
  Hook<void()> runBegins;
  // The machine is about to be put back to a snapshot.
  Hook<void()> rewinds;
  // No thread can go on, or one has failed. An observer may put a fault in runOutcome().
  Hook<void()> runEnded;
  // The graph has grown past --max-events.
  Hook<void()> eventLimitPassed;
  // The running thread has made an event that does not take the outcome of a first run.
  Hook<void()> staleEventMade;

  // The running thread is about to end the run with this fault. An observer may stop it instead.
  Hook<void(Fault& fault)> faultRaised;
  // Some part of the search is left out where the running thread is, so the verdict is not ok.
  Hook<void(const std::string& message)> searchCut;

  // The run heap has no more room. The observer must end the run.
  Hook<void()> runHeapFull;

  // Threads.
  // An earlier child that could change places with the one that is about to be spawned.
  Hook<Thread*(void* (*routine)(void*), void* argument, bool ignoresArgument)> findsSymmetric;
  // The running thread's routine has returned this result. The thread ends afterwards.
  Hook<void(void* result)> threadReturned;
  // The program ends with this status, which is not 0.
  Hook<void(int status)> programFails;
  Hook<void()> threadYields;
  // Whether a mode counts the running thread's rounds of a loop, so that none may be skipped.
  Hook<bool()> countsRounds;
  // The running thread's machine stack is about to grow.
  Hook<void()> stackGrows;
  // The size of the stack that the running thread asked for.
  Hook<std::optional<std::uint64_t>()> stackSize;
  // Whether the running thread does a mode's own work, which no open choice may disturb.
  Hook<bool()> isUndisturbed;
  // Whether a panic that leaves the running thread fails the test, as one in `main` does.
  Hook<bool()> actsAsMain;

  // Events.
  // Before an atomic access, or a fence with the address 0. An observer may change its orders.
  Hook<void(Action& action, Address address)> beforeAtomic;
  // Before an atomic access of a cell that has Cell::kCounted.
  Hook<void(Address address, std::uint64_t size)> countAccessed;
  Hook<void()> lockTaken;
  // The running thread has given up its Thread::watchedLock.
  Hook<void()> watchedLockReleased;

  // Memory.
  // The block that the program gets in place of the newest of `area`. Only asked while
  // Machine::reusesAddresses.
  Hook<const Block*(Area& area, std::uint64_t alignment, Contents contents)> replacesBlock;
  // A dead block's address is about to be handed out again.
  Hook<void(Address begin)> addressReused;
  // Before the life of a block of any storage ends.
  Hook<void(Address begin, std::uint64_t size)> blockDies;
  // After that, for a block in a heap area.
  Hook<void(const Block& block)> blockReleased;
  // Whether the running thread's access is ordered after all with what `other` did after `steps`
  // events, although happens-before does not say so.
  Hook<bool(ThreadId other, Step steps)> excusesRace;
  // Two accesses conflict on these bytes, which is about to be reported.
  Hook<void(Address begin, Address end)> conflictFound;
  // Before a plain access, within one granule, of a cell that has Cell::kTimed.
  Hook<void(Address address, std::uint64_t size)> timeRead;
  Hook<void(Address address, std::uint64_t size)> timeOverwritten;
  // Round a copy, while Machine::holdsTimes. The first names the times in the source, or gives 0.
  Hook<std::uint32_t(const void* from, std::uint64_t size)> takesTimes;
  Hook<void(void* to, std::uint64_t size, std::uint32_t times)> putsTimes;
};

}  // namespace heddle::runtime
