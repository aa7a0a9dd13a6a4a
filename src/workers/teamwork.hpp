// What the checkers of compiled code and of protocols both need when ranks, shards or workers share
// a search: joining in, and the parts of the result that describe the sharing.
#pragma once

#include "report/result.hpp"
#include "workers/cluster.hpp"
#include "workers/coordinator.hpp"

namespace heddle::workers {

// Equal where the program, its arguments, the build of Heddle and the decisive settings are.
[[nodiscard]] std::uint64_t hashOfSearch(Origin origin, Settings settings, bool withShard);

// Whether a launcher has started this check as one of several ranks of one search.
[[nodiscard]] bool wantsCluster(const Settings& settings);
// Works for rank 0 until it is dismissed, and leaves the job.
void serveAsRank(Worker& worker, std::unique_ptr<Link> link, const Settings& settings);

[[nodiscard]] report::Shard describeShard(const Origin& origin, const Settings& settings,
                                          const SearchState& state, bool isFinished);
// False if different builds of Heddle are known to have checked the two.
[[nodiscard]] bool areOfOneBuild(const report::Shard& one, const report::Shard& other);
// Why a finished shard is `incomplete`.
[[nodiscard]] std::string describeFinishedShard(const Settings& settings);
[[nodiscard]] std::optional<report::Sharing> describeSharing(const Statistics& statistics);
[[nodiscard]] std::optional<report::SizeEstimate> describeSize(const Outcome& outcome);
// The lines that most of an estimate's branches are on, given the position of each branch.
[[nodiscard]] std::vector<report::Label> blameLines(
    const std::vector<report::SourcePosition>& positions);

}  // namespace heddle::workers
