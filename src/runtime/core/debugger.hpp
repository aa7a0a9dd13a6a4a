// Stops a replay for gdb, on the stack of the thread that failed.
#pragma once

#include <string>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// A panic is known to be the failure only after it has unwound. So a checkpoint says where the
// failure began, and the replay stops on getting there.
[[nodiscard]] std::string describeForDebugger(const Point& failure);
void setDebuggerTarget(const std::string& description);
void stopIfDebuggerTarget(const Point& point);

// After the run, unless it has stopped already.
void stopInDebugger(const Point& failure);

}  // namespace heddle::runtime
