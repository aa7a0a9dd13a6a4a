// The default number of jobs and of workers.
#pragma once

#include <sched.h>

namespace heddle {

[[nodiscard]] inline unsigned usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace heddle
