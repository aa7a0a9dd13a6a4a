// Views are vector clocks: sets of events that are closed under program order. Lane t counts the
// events of thread t that a view holds.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "graph/event.hpp"
#include "graph/kernels.hpp"

namespace heddle {

// Views are rows of flat tables, a whole number of blocks wide.
constexpr std::uint32_t kLanesPerBlock = 4;

using View = Step*;
using ConstView = const Step*;

namespace views {

using Block =
    Step __attribute__((vector_size(kLanesPerBlock * sizeof(Step)), aligned(4), may_alias));

inline Block& blockAt(View view, std::uint32_t lane) {
  return *reinterpret_cast<Block*>(view + lane);
}
inline const Block& blockAt(ConstView view, std::uint32_t lane) {
  return *reinterpret_cast<const Block*>(view + lane);
}

// From this width on, calling a vector kernel is faster than the inline loop.
constexpr std::uint32_t kWide = 32;

// The empty asm keeps the compiler from turning these short loops into calls to libc.
inline void copy(View to, ConstView from, std::uint32_t width) {
  if (width >= 2 * kWide) return static_cast<void>(std::memmove(to, from, width * sizeof(Step)));
  for (std::uint32_t lane = 0; lane < width; lane += kLanesPerBlock) {
    blockAt(to, lane) = blockAt(from, lane);
    asm("");
  }
}

inline void clear(View view, std::uint32_t width) {
  for (std::uint32_t lane = 0; lane < width; lane += kLanesPerBlock) {
    blockAt(view, lane) = Block{};
    asm("");
  }
}

inline void join(View to, ConstView from, std::uint32_t width) {
  if (width >= kWide) return kKernels.raise(to, from, width);
  for (std::uint32_t lane = 0; lane < width; lane += kLanesPerBlock) {
    const Block left = blockAt(to, lane);
    const Block right = blockAt(from, lane);
    blockAt(to, lane) = left < right ? right : left;
    asm("");
  }
}

inline bool within(ConstView inner, ConstView outer, std::uint32_t width) {
  for (std::uint32_t lane = 0; lane < width; lane++) {
    if (inner[lane] > outer[lane]) return false;
  }
  return true;
}

inline void raise(View view, ThreadId thread, Step count) {
  if (view[indexOf(thread)] < count) view[indexOf(thread)] = count;
}

inline bool holds(ConstView view, const Event& event) {
  return view[indexOf(event.thread)] > event.step;
}

}  // namespace views

// Scratch rows that keep their storage from one use to the next.
class ViewTable {
 public:
  void reset(std::size_t rows, std::uint32_t width) {
    width_ = width;
    lanes_.assign(rows * width, 0);
  }
  View operator[](std::size_t row) { return lanes_.data() + row * width_; }

 private:
  std::vector<Step> lanes_;
  std::uint32_t width_ = 0;
};

}  // namespace heddle
