// The loops over long arrays, in the widest vector instructions that this processor has. Short
// arrays are better served inline.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace heddle {

struct Kernels {
  const char* name;
  // Takes the lane-wise maximum. `count` is a multiple of 4.
  void (*raise)(std::uint32_t* to, const std::uint32_t* from, std::size_t count);
  void (*fill)(void* words, std::size_t count, std::uint64_t value);
  // How many leading 64-bit words have `value` in the bits of `mask`.
  std::size_t (*countMatching)(const void* words, std::size_t count, std::uint64_t mask,
                               std::uint64_t value);
};

// Those that this processor can run, from the portable ones to the fastest.
[[nodiscard]] std::vector<Kernels> supportedKernels();
// The fastest of them.
[[gnu::visibility("hidden")]] extern const Kernels kKernels;

}  // namespace heddle
