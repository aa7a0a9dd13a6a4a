#include "workers/teamwork.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "base/hash.hpp"
#include "workers/clock.hpp"
#include "workers/memory_share.hpp"
#include "workers/origin.hpp"

namespace heddle::workers {

std::uint64_t hashOfSearch(Origin origin, Settings settings, bool withShard) {
  if (!withShard) settings.shard = 0;
  origin.arguments.front().clear();
  return hashOf(toBytes(Origin{.program = origin.program,
                               .engine = origin.engine,
                               .settings = decisiveSettings(settings, SavedFile::Kind::Resume),
                               .races = origin.races,
                               .arguments = origin.arguments}));
}

// A suite's tests, and shards, are each on their own.
bool wantsCluster(const Settings& settings) {
  return isLaunchedAsRank() && settings.tokenPipe.empty() && settings.shards == 0 &&
         !settings.replay && settings.candidateFile.empty();
}

void serveAsRank(Worker& worker, std::unique_ptr<Link> link, const Settings& settings) {
  if (!settings.resumeFile.empty()) {
    // Rank 0 will ask for our work, and save it.
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGTERM, SIG_IGN);
  }
  MemoryCap memory = memoryCapOf(settings);
  worker.serve(*link, &memory);
  link.reset();
  if (!settings.receiptFile.empty()) std::ofstream(settings.receiptFile) << 0;
}

report::Shard describeShard(const Origin& origin, const Settings& settings,
                            const SearchState& state, bool isFinished) {
  return {.index = settings.shard,
          .count = settings.shards,
          .search =
              fmt::format("{:016x}-{:016x}", origin.engine, hashOfSearch(origin, settings, false)),
          .partition = fmt::format("{:016x}", hashOf(state.refinements, state.partition)),
          .isWhole = state.isWhole,
          .isFinished = isFinished};
}

// The first release wrote only the hash that now follows the dash.
bool areOfOneBuild(const report::Shard& one, const report::Shard& other) {
  const auto engineOf = [](const report::Shard& shard) {
    const std::size_t dash = shard.search.find('-');
    return dash == std::string::npos ? "" : shard.search.substr(0, dash);
  };
  return engineOf(one) == engineOf(other);
}

std::string describeFinishedShard(const Settings& settings) {
  return fmt::format("shard {} of {} is finished, and `heddle merge` gives the verdict",
                     settings.shard, settings.shards);
}

std::optional<report::Sharing> describeSharing(const Statistics& statistics) {
  if (statistics.workerSeconds.empty()) return std::nullopt;
  return report::Sharing{statistics.leases,       statistics.items, statistics.steals,
                         statistics.deaths,       statistics.bytes, processorTime(),
                         statistics.workerSeconds};
}

std::optional<report::SizeEstimate> describeSize(const Outcome& outcome) {
  const std::optional<Estimate>& estimate = outcome.estimate;
  if (!estimate) return std::nullopt;
  return report::SizeEstimate{estimate->executions, estimate->blocked,
                              estimate->runs() / outcome.runsPerSecond, estimate->isExact};
}

std::vector<report::Label> blameLines(const std::vector<report::SourcePosition>& positions) {
  constexpr std::size_t kMostLines = 5;
  constexpr double kLeastShare = 0.05;
  struct Line {
    report::SourcePosition position;
    double branches = 0;
  };

  std::vector<Line> lines;
  for (const report::SourcePosition& position : positions) {
    if (!position.isKnown()) continue;
    auto line = std::ranges::find_if(lines, [&](const Line& other) {
      return other.position.line == position.line && other.position.file == position.file;
    });
    if (line == lines.end()) line = lines.insert(line, {position});
    line->branches++;
  }
  std::ranges::sort(lines, std::greater{}, &Line::branches);

  std::vector<report::Label> labels;
  for (const Line& line : lines) {
    const double share = line.branches / static_cast<double>(positions.size());
    if (labels.size() == kMostLines || (!labels.empty() && share < kLeastShare)) break;
    labels.push_back({line.position, fmt::format("{:.0f}% of the branching", 100 * share)});
  }
  return labels;
}

}  // namespace heddle::workers
