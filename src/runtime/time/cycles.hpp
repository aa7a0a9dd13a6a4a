// Tells a waiting loop whether its times repeat, once all else does.
//
// A round that leaves no new term behind only narrows what the earlier readings may have been, so
// it can be left out. One that does, as `now = read()` would, can be left out if the earlier rounds
// could already have left each value that it can, and no later. That is the inclusion of zones in
// timed automata (Bengtsson and Yi, 2004). A loop that keeps finding new values is cut.
#pragma once

#include "runtime/core/write_log.hpp"

namespace heddle::runtime {

enum class TimeInCycle : std::uint8_t {
  Repeats,  // and it may do so for ever
  Differs,  // the loop must go round again
  RunsOut,  // it repeats, but not once enough time has passed. Another execution has that
};

// The running thread is back at the loop head where it was at `earlier`.
[[nodiscard]] TimeInCycle judgeTime(Mark earlier);

}  // namespace heddle::runtime
