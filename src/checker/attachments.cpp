#include "checker/attachments.hpp"

#include "checker/launch.hpp"
#include "modes/fixes/overrides.hpp"
#include "modes/google_test/mock_lock.hpp"
#include "modes/lin/client_run.hpp"
#include "modes/loom/branches.hpp"
#include "modes/loom/model.hpp"
#include "modes/robustness/robustness.hpp"
#include "runtime/choices/address_watch.hpp"
#include "runtime/choices/reuse.hpp"
#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/loops/gaps.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/memory/stack_use.hpp"
#include "runtime/reductions/reference_counts.hpp"
#include "runtime/reductions/symmetry.hpp"
#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"
#include "runtime/shims/pthreads/thread_traits.hpp"
#include "runtime/shims/translation/library_accesses.hpp"
#include "runtime/time/stamps.hpp"
#include "runtime/time/verdicts.hpp"

namespace heddle::runtime {

// The observers of one hook are called in this order.
void attachAll(Observers& observers) {
  observers.runHeapFull.attach([] {
    fail(Verdict::Incomplete, "the models of libraries need too much memory in one execution");
  });
  attachStackUse(observers);

  attachSymmetry(observers);
  attachReferenceCounts(observers);

  attachAddressWatch(observers);
  attachAddressReuse(observers);
  attachWakeUps(observers);

  time::attachStamps(observers);
  time::attachVerdicts(observers);

  attachLimits(observers);
  observers.searchCut.attach([](const std::string& message) { addCut(message); });
  attachGaps(observers);

  attachLifecycle(observers);
  attachThreadTraits(observers);
  attachLockUse(observers);
  attachLibraryAccesses(observers);

  attachRobustness(observers);
  attachOrderOverrides(observers);
  attachMockLock(observers);
  lin::attachClients(observers);
  loom::attachModels(observers);
  loom::attachYields(observers);

  observers.programFails.attach(noteExitStatus);
}

}  // namespace heddle::runtime
