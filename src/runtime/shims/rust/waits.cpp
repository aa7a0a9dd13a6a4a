#include "runtime/shims/rust/waits.hpp"

#include <algorithm>
#include <utility>

#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/os/deadline.hpp"
#include "runtime/os/model.hpp"
#include "runtime/time/timeline.hpp"

namespace heddle::runtime {
namespace {

const PerThread<std::optional<Step>> blockedAt;

// The slots of the threads that call `park` in some execution.
const Refinement<std::vector<std::uint32_t>> parkers("parkers");

// How often the thread had read a clock when its latest wait on a channel timed out.
const PerThread<std::optional<std::uint32_t>> readingsAtTimeout;

enum class TokenMove : std::uint8_t { None, Take, Leave };
const PerThread<TokenMove> nextMove;

bool isParker() { return std::ranges::count(*parkers, machine.self->slot) != 0; }

}  // namespace

bool isBlockedOnChannel(ThreadId thread) {
  return blockedAt.of(thread) == machine.graph().eventsOf(thread).size();
}

// The scope's last thread unparks the owner. If the owner had to park, it may have taken that token
// and any other; otherwise the token stays.
bool prepareParkOfScope(bool mayHaveParked) {
  if (!isParker()) return false;
  *nextMove = mayHaveParked && choose(2) == 0 ? TokenMove::Take : TokenMove::Leave;
  noteChange();
  return true;
}

bool moveTokenForLibrary(Address token) {
  const TokenMove move = std::exchange(*nextMove, TokenMove::None);
  if (move == TokenMove::Take) {
    accessAtomic(token, onlyIf(updateOf(4, Update::Exchange, 0, Order::Acquire, Operation::Park),
                               Test::Equal, 1));
  } else if (move == TokenMove::Leave) {
    accessAtomic(token, updateOf(4, Update::Exchange, 1, Order::Relaxed, Operation::Unpark));
  } else if (!isParker()) {
    parkers->push_back(machine.self->slot);
    if (machine.concurrent) restartSearch();
  }
  return move != TokenMove::None;
}

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// A token that the channel leaves behind is one of `park`'s spurious wake-ups. Start-up runs only
// once, so it cannot wait to learn whether the thread parks.
bool __heddle_channel_takes_token() {
  if (machine.concurrent && !isParker()) return false;
  *nextMove = TokenMove::Take;
  return true;
}

void __heddle_channel_blocks() { *blockedAt = machine.step; }

// A change to a local of the channel's call: its own loop goes on, but a caller's may still be
// idle.
void __heddle_channel_times_out(const timespec* instant) {
  timeOut(
      {joinFields(loadField(&instant->tv_sec), loadField(&instant->tv_nsec, 4)), Clock::Monotonic});
  addToLog(LogEntry::What::Initialise, addressOf(instant), 1);
  *readingsAtTimeout = time::variablesSoFar();
}

// The next call on a channel reads the real clock first, to make its deadline.
std::int64_t __heddle_channel_clock() {
  return *readingsAtTimeout == time::variablesSoFar() ? INT64_MAX : INT64_MIN;
}

// Another thread is ending the process.
int __heddle_await_exit() { stopThread(Stop::Exit); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
