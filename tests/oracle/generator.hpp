// Seeded random samples. One seed gives one sample on every platform.
#pragma once

#include <cstdint>

#include "sample.hpp"

namespace heddle::oracle {

struct GeneratorOptions {
  // Only what can be printed as C: one root that joins the rest, and no mixed variables.
  bool forC = false;
  // Some threads are copies of each other.
  bool hasSymmetry = false;
  // Bounds a rough count of the sample's candidate executions.
  double size = 3000;
};

[[nodiscard]] Sample generate(std::uint64_t seed, const GeneratorOptions& options = {});

}  // namespace heddle::oracle
