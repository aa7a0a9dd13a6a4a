// Records the steps of a run that is to be reported. The search itself keeps no such record.
#pragma once

#include <optional>
#include "runtime/core/call_stacks.hpp"

namespace heddle::runtime {

[[nodiscard]] RunRecord& trace();
// Keeps what start-up recorded. A long run's plain accesses are recorded only near `watched`.
void endStartUpTrace();
void beginTrace(Address watched, std::uint64_t size);
void finishTrace();

void traceAccess(Address address, std::uint64_t size, bool writes);
// Adds what memory now holds to the access that was just traced.
void traceValue(Address address, std::uint64_t size);
void traceBlock(TraceStep::What what, Address begin, std::uint64_t size);
void traceEndOfLocal(Address begin, std::uint64_t size);
// A sleep or a timeout.
void traceDelay(Delay delay);
// An action that the thread may never get past, and then the event that came of it.
void traceAttempt(Address address, std::uint64_t size);
void traceEvent(const Event& event, Address address);
void traceRetraction();

// The latest step that matches.
template <typename Matches>
std::optional<std::size_t> findTraceStep(Matches matches) {
  for (std::size_t index = trace().steps.size(); index-- > 0;) {
    if (matches(trace().steps[index])) return index;
  }
  return std::nullopt;
}

}  // namespace heddle::runtime
