// The inputs that a program asks for and that differ from one real run to the next: random bytes,
// the number of processors, and the addresses that address_watch.hpp does not explore.
//
// One search has one answer for each, from InputSettings. modes/inputs tries others.
#pragma once

#include <cstdint>

namespace heddle::runtime {

enum class Input : std::uint8_t { RandomBytes, Rand, Picks, Processors, Addresses, AddressOrder };

void askFor(Input input);
// In any run of this search.
[[nodiscard]] bool isAskedFor(Input input);
// Whether this search has the first answers.
[[nodiscard]] bool hasFirstInputs();

}  // namespace heddle::runtime
