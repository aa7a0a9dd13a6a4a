// Tells the standard libraries' own atomics from those that they only wrap for the program.
#pragma once

#include <vector>

#include "diagnostics/symbolizer.hpp"

namespace heddle::runtime {

enum class Owner : std::uint8_t {
  Program,       // also wherever the frames leave a doubt
  Library,       // on the state of one of its own objects
  Query,         // and it tells its caller what it read, as Arc::strong_count does
  ChannelQuery,  // one of the accesses of a call such as try_recv
  SpinLock,      // of an atomic shared_ptr, whose updates stand for the program's operations
};

// The first few frames of an atomic operation, without those that only pass it on, as
// std::atomic's members do. If the first is a library's, it may be the only one.
[[nodiscard]] std::vector<report::Frame> findCallers(Symbolizer& symbolizer,
                                                     const CallStack& stack);

// The frames of an atomic access, innermost first.
[[nodiscard]] Owner findOwner(const std::vector<report::Frame>& frames);

}  // namespace heddle::runtime
