// The ranks of an MPI job. Rank 0 coordinates and reports, and the others are its workers.
#pragma once

#include <filesystem>
#include <memory>

#include "workers/worker_pool.hpp"

namespace heddle::workers {

// Whether mpirun or srun started this process as one of several.
[[nodiscard]] bool isLaunchedAsRank();

// At most one is set. Destroying it leaves the job.
struct Membership {
  std::unique_ptr<WorkerPool> pool;
  std::unique_ptr<Link> link;
};

// `search` is a hash on which all ranks must agree. Without a folder, the plug-in is looked for as
// any shared library is. Throws std::runtime_error.
[[nodiscard]] Membership joinCluster(const std::filesystem::path& libraryFolder,
                                     std::uint64_t search);

}  // namespace heddle::workers
