#include "runtime/core/call_sites.hpp"

#include <unordered_map>

#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"

namespace heddle::runtime {
namespace {

const CheckState<std::unordered_map<std::uint64_t, CallSite>> sitesByHash;
const CheckState<std::vector<CallStack>> stacks;

}  // namespace

CallSite currentCallSite() {
  const auto [entry, isNew] = sitesByHash->try_emplace(hashOfCallStack(), stacks->size());
  if (isNew) stacks->push_back(walkCallStack());
  return entry->second;
}

const CallStack& stackOf(CallSite site) { return stacks[site]; }

}  // namespace heddle::runtime
