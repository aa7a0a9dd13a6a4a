// Barriers. The order of arrivals matters to nobody, so once the search knows the threads that meet
// at one, they arrive in one fixed order (after BAM: Kokologiannakis and Vafeiadis, NETYS 2021).
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/os/model.hpp"
#include "runtime/os/sync.hpp"

namespace heddle::runtime {
namespace {

// Each costs a restart.
constexpr std::size_t kMaxMeetings = 16;

struct Meeting {
  Address barrier;
  std::vector<std::uint32_t> slots;  // of its threads; none if others have come too
};
const Refinement<std::vector<Meeting>> meetings("meetings");

struct Passage {
  bool wantsResult = false;
  bool isChosen = false;
};
const PerThread<Passage> passages;

Meeting* findMeeting(Address barrier) {
  const auto found = std::ranges::find(*meetings, barrier, &Meeting::barrier);
  return found == meetings->end() ? nullptr : &*found;
}

// A symmetric thread leads, so it must not have to wait for a younger one.
void addWaiting(const Thread& thread, Meeting& meeting) {
  if (&thread == machine.self || (thread.isQueued && thread.sleepsOn == meeting.barrier))
    meeting.slots.push_back(thread.slot);
  for (std::uint32_t index = 0; index < thread.spawned; index++) {
    if (machine.exists(*thread.children[index])) addWaiting(*thread.children[index], meeting);
  }
}

bool passInAnyOrder(void* word, std::uint32_t parties) {
  const auto arrivals = static_cast<std::uint32_t>(
      accessAtomic(addressOf(word),
                   updateOf(4, Update::Add, 1, Order::AcqRel, Operation::BarrierArrive))
          .old);
  const std::uint32_t round = arrivals / parties;
  if ((arrivals + 1) % parties != 0) {
    sleepAt(word, round);
    return false;
  }
  if (machine.settings.search.reduce && parties > 1 && meetings->size() < kMaxMeetings &&
      findMeeting(addressOf(word)) == nullptr) {
    addWaiting(machine.thread(ThreadId{0}), meetings->emplace_back(Meeting{addressOf(word)}));
    restartSearch();
  }
  wakeAllAt(word, round);
  return true;
}

// Any of them could have been the last, and so be the one that gets another result.
bool passInOrder(void* word, std::uint32_t parties, std::uint32_t rank, bool wantsResult) {
  *passages = {.wantsResult = wantsResult};
  const Action arrive =
      updateOf(4, Update::Exchange, (rank + 1) % parties, Order::AcqRel, Operation::BarrierArrive);
  accessAtomic(addressOf(word), inTurn(arrive, Test::Equal, rank));
  if (rank + 1 < parties) {
    sleepAt(word, 0);
    return passages->isChosen;
  }
  const auto passageOf = [&](std::uint32_t index) -> Passage& {
    return passages.of(threadInSlot(findMeeting(addressOf(word))->slots[index])->id);
  };
  bool isWanted = false;
  for (std::uint32_t index = 0; index < parties; index++)
    isWanted = isWanted || passageOf(index).wantsResult;
  if (isWanted) passageOf(choose(parties)).isChosen = true;
  wakeAllAt(word, 0);
  return passages->isChosen;
}

}  // namespace

bool passBarrier(void* word, std::uint32_t parties) {
  const bool wantsResult = !std::exchange(machine.isResultUnused, false);
  if (!machine.concurrent && parties > 1) leaveStartUp();
  Meeting* const meeting = findMeeting(addressOf(word));
  if (meeting == nullptr || meeting->slots.empty()) return passInAnyOrder(word, parties);
  const auto own = std::ranges::find(meeting->slots, machine.self->slot);
  // One that was used elsewhere, and then moved here, has gone on counting.
  const bool hasCounted =
      accessibleBytes(word, 4) == 4 && *static_cast<std::uint32_t*>(word) >= parties;
  if (own == meeting->slots.end() || meeting->slots.size() != parties || hasCounted) {
    meeting->slots.clear();
    if (!machine.concurrent) leaveStartUp();
    restartSearch();
  }
  return passInOrder(word, parties, static_cast<std::uint32_t>(own - meeting->slots.begin()),
                     wantsResult);
}

}  // namespace heddle::runtime

// compile/support/rust_library.rs makes the call.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] bool __heddle_pass_barrier(void* word,
                                                                     std::size_t parties) {
  return heddle::runtime::passBarrier(
      word, static_cast<std::uint32_t>(std::clamp<std::size_t>(parties, 1, UINT32_MAX)));
}
