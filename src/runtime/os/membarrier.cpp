// Asymmetric fences. A thread that calls `membarrier` makes every other run a full fence, so those
// need only stop the compiler from moving their accesses. Here both sides are seq_cst fences.
#include <fmt/core.h>
#include <linux/membarrier.h>

#include "runtime/core/abi.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/os/membarrier.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {
namespace {

// How many events the thread had made when it first called `membarrier`, and first registered.
struct Calls {
  std::optional<Step> first;
  std::optional<Step> registration;
};
const PerThread<Calls> calls;

bool hasHappened(std::optional<Step> Calls::* call) {
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    const std::optional<Step> steps = calls.of(thread->id).*call;
    if (steps && machine.isOrdered(thread->id, *steps)) return true;
  }
  return false;
}

void fence(Address site) {
  if (machine.concurrent) perform({.site = site, .kind = Kind::Fence, .order = Order::SeqCst});
}

}  // namespace

int memoryBarrier(int command, unsigned flags) {
  if (flags != 0) unsupported("a call to `membarrier` with flags");
  noteAssumption(
      {"membarrier",
       "after a call to `membarrier`, a seq_cst compiler fence is a full fence, even against "
       "another such"});
  if (!calls->first) {
    calls->first = machine.step;
    noteChange();
  }
  switch (command) {
    case MEMBARRIER_CMD_QUERY:
      return MEMBARRIER_CMD_GLOBAL | MEMBARRIER_CMD_PRIVATE_EXPEDITED |
             MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED;
    case MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED:
      if (!calls->registration) calls->registration = machine.step;
      return 0;
    case MEMBARRIER_CMD_PRIVATE_EXPEDITED:
      if (!hasHappened(&Calls::registration)) {
        unsupported("an expedited `membarrier` that is not ordered after its registration");
      }
      [[fallthrough]];
    case MEMBARRIER_CMD_GLOBAL:
      fence(0);
      return 0;
    default:
      unsupported(fmt::format("command {} of `membarrier`", command));
  }
}

}  // namespace heddle::runtime

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void __heddle_compiler_fence() {
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  if (machine.concurrent && hasHappened(&Calls::first))
    fence(addressOf(__builtin_return_address(0)));
}
