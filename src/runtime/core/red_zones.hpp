// What the checks of bounds may assume about the space around an object.
#pragma once

#include <cstdint>

namespace heddle::abi {

// No other object lies this near to either end of a heap block, a local or a padded global.
constexpr std::uint64_t kSmallestRedZone = 48;

}  // namespace heddle::abi
