// The order in which a report shows the steps of an execution.
#pragma once

#include <optional>
#include <vector>

#include "diagnostics/context.hpp"

namespace heddle::runtime {

// A run replays threads in any order that respects reads-from, so a load may run after a store
// that it does not see. Told like that, a plain interleaving would look like a weak-memory effect.
// A timeline puts each load before the stores that it misses, wherever that is possible.
struct Timeline {
  struct StaleRead {
    Stamp read;
    Stamp missed;  // the latest store before it on the timeline
  };

  std::vector<StepIndex> steps;
  bool isInterleaving = true;  // the execution is sequentially consistent
  std::vector<StaleRead> staleReads;
};

// The timeline ends with `last`, the step that failed, even if the run only found that out later.
[[nodiscard]] Timeline arrangeTimeline(const DiagnosticContext& context,
                                       std::optional<StepIndex> last);

}  // namespace heddle::runtime
