// The answers that one search gives to what a program asks of its surroundings. No option sets
// them; see runtime/choices/inputs.hpp.
#pragma once

#include <cstdint>

namespace heddle {

struct InputSettings {
  std::uint32_t seed = 0;  // of the random bytes
  // The fewest that keep a program which sizes its pool by this number concurrent.
  std::uint32_t processors = 2;
  bool variesRand = false;    // `rand` and its relatives follow that seed too
  bool choosesPicks = false;  // a random pick among a few numbers is a choice
  bool reusesAtOnce = false;  // a thread gets the block that it freed last
};

}  // namespace heddle
