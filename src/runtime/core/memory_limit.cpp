#include "runtime/core/memory_limit.hpp"

#include <optional>

#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "workers/memory_share.hpp"

namespace heddle::runtime {
namespace {

const CheckState<std::optional<MemoryCap>> cap;

}  // namespace

void startMemoryLimit() { *cap = workers::memoryCapOf(machine.settings); }

bool isOutOfMemory() { return cap->has_value() && (*cap)->isReached(); }

std::string describeMemoryLimit() { return cap->has_value() ? (*cap)->describe() : ""; }

void failIfOutOfMemory() {
  if (isOutOfMemory()) fail(Verdict::Incomplete, describeMemoryLimit());
}

}  // namespace heddle::runtime
