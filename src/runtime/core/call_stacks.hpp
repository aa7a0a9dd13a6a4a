// The running thread's call stack, as return addresses within the checked executable.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Through the unwinder: slow, but it gets past code without frame pointers and past signals.
[[nodiscard]] CallStack unwindCallStack();
// These follow frame pointers.
[[nodiscard]] Address innermostCaller();
[[nodiscard]] CallStack walkCallStack();
[[nodiscard]] std::uint64_t hashOfCallStack();
[[nodiscard]] bool isCurrentCallStack(const CallStack& stack);

}  // namespace heddle::runtime
