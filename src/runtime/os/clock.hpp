// The system's clocks, and the ways in which a thread lets time pass. A time is a term; see
// runtime/time. A sleep returns at once, and only bounds the readings that come after it.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>

#include "runtime/time/abi.hpp"

namespace heddle::runtime {

using Nanoseconds = std::int64_t;

enum class Clock : std::uint8_t { RealTime, Monotonic, Process, Thread };

// The coarse, raw and boot-time clocks count as the two that they follow.
[[nodiscard]] std::optional<Clock> clockNamed(clockid_t name);

// In nanoseconds from the clock's own start.
[[nodiscard]] abi::Term readClock(Clock clock);
// Whether the running thread has read a clock, or comes after one that has.
[[nodiscard]] bool hasUsedClock();

// What the program's memory and registers hold in place of a time.
[[nodiscard]] std::int64_t placeholderOf(abi::Term time);
// The result of a model.
[[nodiscard]] std::int64_t returnTime(const void* model, abi::Term time);
template <typename... Parameters>
[[nodiscard]] std::int64_t returnTime(std::int64_t (*model)(Parameters...), abi::Term time) {
  return returnTime(reinterpret_cast<const void*>(model), time);
}
// For a model that only prints the value, or takes it as a seed.
[[nodiscard]] std::int64_t loadToPrint(const void* address, std::uint64_t size);

// A model's argument, as a term. A `double` is rounded up.
[[nodiscard]] abi::Term takeInteger(unsigned position, std::int64_t bits, unsigned width,
                                    bool isSigned);
[[nodiscard]] abi::Term takeDouble(unsigned position, double value);

// A time on a clock, or else a length of time.
struct Timeout {
  abi::Term time;
  std::optional<Clock> clock;
};

void sleepFor(Timeout timeout);
void advanceClockBy(Nanoseconds length);
// The same for a wait that gives up, straight after its last event.
void timeOut(Timeout timeout);

}  // namespace heddle::runtime
