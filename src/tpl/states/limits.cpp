#include "tpl/states/limits.hpp"

#include <malloc.h>

#include "base/memory_cap.hpp"

namespace heddle::tpl {

Limits::Limits(double seconds, std::uint64_t mostMiB)
    : seconds_(seconds), mostMiB_(MemoryCap(mostMiB).mostMiB()) {}

void Limits::reserve(std::size_t bytes) {
  unchecked_ = 0;
  if (seconds_ > 0 && elapsedSeconds() > seconds_) throw Limit::Time;
  const auto fits = [&] { return (residentBytes() + bytes) >> 20 < mostMiB_; };
  if (fits()) return;
  malloc_trim(0);
  if (!fits()) throw Limit::Memory;
}

}  // namespace heddle::tpl
