// The terms of the times that are in memory, and of those on their way to or from a function.
//
// Plain memory holds a placeholder, and its cell has Cell::kTimed. An atomic instead holds a hash
// of the term, so that the graph carries the term from each write to its readers, and a
// compare-exchange tells two stamps apart.
#pragma once

#include <span>

#include "runtime/core/observers.hpp"
#include "runtime/time/terms.hpp"

namespace heddle::runtime::time {

// The term of these bytes, or 0. The caller must read them next.
[[nodiscard]] Term takeStamp(const void* address, std::uint64_t size);
// The caller has just written the placeholder.
void putStamp(void* address, std::uint64_t size, Term term);

// For models: the term of an argument, before any event, and that of the result.
[[nodiscard]] Term takeArgument(unsigned position);
void giveResult(const void* model, Term term);
// Loses track if a function has ignored a term that it was handed.
void checkHandOver();

// A thread's store of a term, or of a plain value over one.
struct StampWrite {
  Address place;  // in memory, or in the code of a loop that carries a register
  Term term;
  std::uint32_t position;  // in the write log
};
[[nodiscard]] std::span<const StampWrite> ownStampWrites();

void attachStamps(Observers& observers);

}  // namespace heddle::runtime::time
