// The time and the memory that a search of states may take.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace heddle::tpl {

// A search that reaches a limit throws this value.
enum class Limit : std::uint8_t { Time, Memory };

class Limits {
 public:
  // 0 stands for no limit on time, and for the default cap on memory.
  Limits(double seconds, std::uint64_t mostMiB);

  [[nodiscard]] std::uint64_t mostMiB() const { return mostMiB_; }
  [[nodiscard]] double elapsedSeconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  // For work that touches or keeps about so many bytes. Both throw Limit.
  void spend(std::size_t bytes) {
    unchecked_ += bytes;
    if (unchecked_ > kBytesBetweenChecks) [[unlikely]]
      reserve(0);
  }
  // Before a large allocation.
  void reserve(std::size_t bytes);

 private:
  static constexpr std::size_t kBytesBetweenChecks = 1 << 20;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  std::uint64_t mostMiB_;
  std::size_t unchecked_ = 0;
};

}  // namespace heddle::tpl
