// The functions that tests for SV-COMP, GenMC and Dartagnan declare. A program's own definition of
// any of them wins. <genmc.h> builds the rest on these and on pthreads.
#include <fmt/core.h>

#include <array>
#include <limits>

#include "runtime/core/scheduler.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/atomic_sections.hpp"

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

namespace {

// Each value of a byte. A wider type has too many, so the search tries some and is incomplete.
template <typename Number>
Number anyValue(const char* function) {
  if constexpr (sizeof(Number) == 1) {
    return static_cast<Number>(choose(UINT8_MAX + 1));
  } else {
    using Limits = std::numeric_limits<Number>;
    constexpr std::array<Number, 7> kValues{
        0, 1, 2, 3, Limits::max(), static_cast<Number>(-1), Limits::lowest()};
    addCut(
        fmt::format("`{}` has too many values, so only 0 to 3 and the extremes were tried; "
                    "heddle_choose(N) tries each value below N",
                    function));
    return kValues[choose(Limits::is_signed ? kValues.size() : kValues.size() - 2)];
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __VERIFIER_atomic_begin() { beginAtomicSection(); }
void __VERIFIER_atomic_end() { endAtomicSection(); }
// For compile/passes/atomic_sections, since a program may define those two as it likes.
void __heddle_begin_section() { beginAtomicSection(); }
void __heddle_end_section() { endAtomicSection(); }

void __VERIFIER_error() { fail(heddle::Verdict::Assertion, "`__VERIFIER_error` is reached"); }
void __VERIFIER_assert(int condition) {
  if (condition == 0) fail(heddle::Verdict::Assertion, "a `__VERIFIER_assert` failed");
}

bool __VERIFIER_nondet_bool() { return choose(2) != 0; }
#define HEDDLE_NONDET(name, Number) \
  Number __VERIFIER_nondet_##name() { return anyValue<Number>("__VERIFIER_nondet_" #name); }
HEDDLE_NONDET(char, char)
HEDDLE_NONDET(uchar, unsigned char)
HEDDLE_NONDET(short, short)
HEDDLE_NONDET(ushort, unsigned short)
HEDDLE_NONDET(int, int)
HEDDLE_NONDET(uint, unsigned)
HEDDLE_NONDET(unsigned, unsigned)
HEDDLE_NONDET(long, long)
HEDDLE_NONDET(ulong, unsigned long)
HEDDLE_NONDET(longlong, long long)
HEDDLE_NONDET(ulonglong, unsigned long long)
HEDDLE_NONDET(size_t, std::size_t)
HEDDLE_NONDET(float, float)
HEDDLE_NONDET(double, double)

unsigned __VERIFIER_tid() { return kernelThreadId() - kProcessId; }

// Hints for other checkers. Heddle finds waiting loops itself, and unrolls the others in full.
void __VERIFIER_loop_begin() {}
void __VERIFIER_loop_bound() {}
void __VERIFIER_spin_start() {}
void __VERIFIER_spin_end() {}
void __VERIFIER_method_begin() {}
void __VERIFIER_method_end() {}

void __VERIFIER_pbarrier() { unsupported("persistency, which `__VERIFIER_pbarrier` asks for"); }
void __VERIFIER_palloc() { unsupported("persistency, which `__VERIFIER_palloc` asks for"); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
