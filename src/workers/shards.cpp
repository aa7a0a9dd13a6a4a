#include "workers/shards.hpp"

#include <map>

#include "base/hash.hpp"
#include "workers/saved_file.hpp"

namespace heddle::workers {
namespace {

constexpr std::uint64_t kCommonRunsPerShard = 400;
constexpr std::uint64_t kMostBytes = 16 << 20;

}  // namespace

Share takeShare(Worker& worker, std::uint32_t shard, std::uint32_t shards,
                const std::function<bool()>& mustStop) {
  // By the length of the graph: the shortest has most still to come.
  std::multimap<std::size_t, Subtree> subtrees{{0, {}}};
  Share share;
  std::uint64_t bytes = 0;
  for (std::uint64_t run = 0;
       run < kCommonRunsPerShard * shards && bytes < kMostBytes && !subtrees.empty(); run++) {
    Report report = worker.expand(subtrees.extract(subtrees.begin()).mapped());
    share.done += report.tallies.front();
    share.halt = std::move(report.halt);
    share.isCut = !share.halt && (report.isMismatched || mustStop());
    if (share.halt || share.isCut) return share;
    for (Work& work : report.rest) {
      bytes += work.subtree.events.size();
      subtrees.emplace(work.subtree.events.size(), std::move(work.subtree));
    }
  }

  share.partition = hashOf(toBytes(share.done));
  if (shard != 1) share.done = {};
  for (auto& [length, subtree] : subtrees) {
    // By hash, since neighbours in a regular program have a regular pattern of sizes.
    share.partition = hashOf(toBytes(subtree), share.partition);
    if (share.partition % shards == shard - 1) share.works.push_back({std::move(subtree)});
  }
  return share;
}

}  // namespace heddle::workers
