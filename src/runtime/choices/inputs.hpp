// The inputs that a program asks for and that differ from one real run to the next: random bytes,
// the number of processors, and the addresses that address_watch.hpp does not explore.
//
// One search has one answer for each, from InputSettings. When it finds nothing, the executable is
// run again with other answers while that is cheap. The verdict says which were tried.
#pragma once

#include <cstdint>
#include <functional>

#include "report/result.hpp"

namespace heddle::runtime {

enum class Input : std::uint8_t { RandomBytes, Rand, Picks, Processors, Addresses, AddressOrder };

void askFor(Input input);
// Whether this search has the first answers.
[[nodiscard]] bool hasFirstInputs();

// For a finished result. If another answer has a bug, this process becomes that search, after a
// call to `leave`.
void tryOtherInputs(report::Result& result, const std::function<void()>& leave);

}  // namespace heddle::runtime
