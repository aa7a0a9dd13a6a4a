#include "workers/memory_share.hpp"

#include <algorithm>

#include "base/process.hpp"
#include "suite/tokens.hpp"

namespace heddle::workers {
namespace {

// As Open MPI, MPICH and Slurm tell it. Slurm's list, such as "64(x15),32", begins with the largest
// count under its default distribution.
std::uint64_t ranksOnThisMachine() {
  for (const char* variable :
       {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"}) {
    const long count = std::strtol(environmentVariable(variable).c_str(), nullptr, 10);
    if (count > 0) return count;
  }
  return 1;
}

}  // namespace

MemoryCap memoryCapOf(const Settings& settings) {
  MemoryCap cap(settings.maxMemoryMiB);
  if (const pid_t suite = suite::Tokens::ownerOf(settings.tokenPipe)) {
    cap.shareUnder(suite, settings.workers);
    return cap;
  }
  return MemoryCap(std::max<std::uint64_t>(cap.mostMiB() / ranksOnThisMachine(), 1));
}

}  // namespace heddle::workers
