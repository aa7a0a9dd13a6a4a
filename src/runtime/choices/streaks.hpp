// How many times in a row a weak compare-exchange fails spuriously, or a wait ends so.
//
// The standards set no limit. Most loops need none either: an attempt that changes nothing ends
// the thread's run. A loop that counts its attempts is explored in full up to four in a row. If it
// can go beyond that, the search starts again and gives that call stack three cases: no failure,
// one, and a *long streak*, which lasts until the loop gives up, stops changing, or writes.
// The rounds of a long streak make no events, since each sees what the one before it saw.
#pragma once

#include <optional>

#include "runtime/core/observers.hpp"
#include "runtime/memory/atomics.hpp"

namespace heddle::runtime {

enum class Spurious : std::uint8_t { No, Maybe, Surely };

// Lets a weak compare-exchange fail spuriously, as often in a row as described above.
AtomicResult compareExchange(Address address, Action& action);

// For the attempt that the running thread is about to make.
[[nodiscard]] Spurious planAttempt();
// After one that was not Surely.
void noteAttempt(bool wasSpurious);

void endStreak();
// What follows is no further attempt of anything that the running thread did before.
void forgetStreaks();

void attachStreaks(Observers& observers);

}  // namespace heddle::runtime
