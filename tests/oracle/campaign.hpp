// Compares the engine with the enumerator over a range of seeds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "outcomes.hpp"
#include "sample.hpp"

namespace heddle::oracle {

struct Campaign {
  std::uint64_t firstSeed = 0;
  std::uint64_t count = 1000;
  double size = 3000;  // these two as in GeneratorOptions
  bool hasSymmetry = false;
};

struct Tally {
  std::uint64_t programs = 0;
  std::uint64_t executions = 0;  // complete ones, compared by rf and mo
  std::uint64_t mirrored = 0;    // those of them that the engine left out as mirror images
  // Programs that have each kind of fault.
  std::uint64_t racy = 0;
  std::uint64_t stuck = 0;
  std::uint64_t failing = 0;
  std::vector<std::string> disagreements;  // each with its seed and program

  void count(const Outcomes& expected);
};

[[nodiscard]] Tally compareEngine(const Campaign& campaign, Model model);

}  // namespace heddle::oracle
