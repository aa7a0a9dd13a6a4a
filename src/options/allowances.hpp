// The failures that a user may declare intended, with `--allow NAME`.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace heddle {

// Saved files hold a set of these as bits, so new ones go at the end.
enum class Allowance : std::uint8_t {
  ExitStatus,
  ThreadPanic,
  LockCycleAtExit,
  LockMisuse,
  ThreadMisuse,
  MismatchedFree,
  ArrayIndex,
  LocalScope,
  StackSize,
  OverlappingCopy,
};

struct AllowanceRow {
  Allowance allowance;
  std::string_view name;
  const char* assumption;  // listed with the verdict of a check that made use of it
};

// In the order of the enumeration.
inline constexpr std::array<AllowanceRow, 10> kAllowances{{
    {Allowance::ExitStatus, "exit-status",
     "an exit status other than 0 is intended (--allow exit-status)"},
    {Allowance::ThreadPanic, "thread-panic",
     "a thread's panic that nobody looks at is intended (--allow thread-panic)"},
    {Allowance::LockCycleAtExit, "lock-cycle-at-exit",
     "threads may be left in a cycle of locks at exit (--allow lock-cycle-at-exit)"},
    {Allowance::LockMisuse, "lock-misuse",
     "an undefined use of a lock is intended (--allow lock-misuse)"},
    {Allowance::ThreadMisuse, "thread-misuse",
     "a use of a dead thread's identifier is intended (--allow thread-misuse)"},
    {Allowance::MismatchedFree, "mismatched-free",
     "a release that does not match its allocation is intended (--allow mismatched-free)"},
    {Allowance::ArrayIndex, "array-index",
     "an index past its array or container is intended (--allow array-index)"},
    {Allowance::LocalScope, "local-scope",
     "a use of a local after its block is intended (--allow local-scope)"},
    {Allowance::StackSize, "stack-size",
     "a thread may use more stack than it asked for (--allow stack-size)"},
    {Allowance::OverlappingCopy, "overlapping-copy",
     "a copy whose ranges overlap acts as `memmove` (--allow overlapping-copy)"},
}};

constexpr std::uint32_t bitOf(Allowance allowance) {
  return 1U << static_cast<unsigned>(allowance);
}

}  // namespace heddle
