// The answers that one search gives when the program asks for random bytes, the processor count or
// an address. No flag sets them: runtime/choices/inputs.hpp varies them from one search to the
// next.
#pragma once

#include <cstdint>

namespace heddle {

struct InputSettings {
  std::uint32_t seed = 0;  // of the random bytes
  // A program that sizes its thread pool by this number needs two to be concurrent.
  std::uint32_t processors = 2;
  bool variesRand = false;    // `rand` and its relatives follow that seed too
  bool choosesPicks = false;  // a random pick among a few numbers is a choice
  bool reusesAtOnce = false;  // a thread gets the block that it freed last
};

}  // namespace heddle
