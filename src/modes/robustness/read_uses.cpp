#include "modes/robustness/read_uses.hpp"

#include "runtime/core/state.hpp"

namespace heddle::runtime {
namespace {

// A set of one thread's loads: 1 + an index into its nodes, or 0 for none.
using Loads = std::uint32_t;

// One load, or the union of two sets.
struct Node {
  Loads left = 0;
  Loads right = 0;
  bool isUsed = false;
};

struct Uses {
  RunList<Node> nodes;
  RunList<Loads> ofSteps;
};
const PerThread<Uses> uses;
const CheckState<std::vector<Loads>> pendingUses;  // scratch space

bool isSettled(Loads loads) { return loads == 0 || uses->nodes[loads - 1].isUsed; }

Loads add(Node node) {
  uses->nodes.push(node);
  return static_cast<Loads>(uses->nodes.size());
}

}  // namespace

bool isUnusedLoad(const Event& event) {
  if (!event.reads() || event.action.update != Update::None || event.action.guard != Test::Always ||
      !uses.isUsedBy(event.thread)) {
    return false;
  }
  const Uses& own = uses.of(event.thread);
  const Loads load = event.step < own.ofSteps.size() ? own.ofSteps[event.step] : 0;
  return load != 0 && !own.nodes[load - 1].isUsed;
}

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// Just after a load. `mark` is State::mark from just before it.
std::uint32_t __heddle_follow_load(std::uint64_t mark) {
  if (!machine.concurrent) return 0;
  const heddle::Step step = std::bit_cast<Mark>(mark).steps;
  if (machine.step != step + 1) return 0;
  while (uses->ofSteps.size() <= step) uses->ofSteps.push(0);
  return uses->ofSteps[step] = add({});
}

std::uint32_t __heddle_join_loads(std::uint32_t left, std::uint32_t right) {
  if (isSettled(left)) return right;
  return isSettled(right) || left == right ? left : add({left, right});
}

void __heddle_use_loads(std::uint32_t loads) {
  std::vector<Loads>& pending = *pendingUses;
  for (pending.assign(1, loads); !pending.empty();) {
    const Loads next = pending.back();
    pending.pop_back();
    if (isSettled(next)) continue;
    Node& node = uses->nodes[next - 1];
    node.isUsed = true;
    pending.insert(pending.end(), {node.left, node.right});
  }
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
