// Random numbers by SplitMix64. A seed must give the same numbers everywhere, and the standard
// library's distributions differ between its versions.
#pragma once

#include <cstdint>

namespace heddle {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
    return bits ^ bits >> 31;
  }
  std::uint32_t below(std::uint32_t limit) { return (next() >> 32) * limit >> 32; }
  // Above 0 and below 1.
  double fraction() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }

 private:
  std::uint64_t state_;
};

}  // namespace heddle
