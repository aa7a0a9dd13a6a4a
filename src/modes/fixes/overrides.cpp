#include "modes/fixes/overrides.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <unordered_map>

#include "fixes/candidate_file.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/blocks.hpp"
#include "workers/saved_file.hpp"

namespace heddle::runtime {
namespace {

using fixes::OrderPair;
using fixes::Shape;

const CheckState<std::unordered_map<std::uint64_t, OrderPair>> ordersOfSites;
const CheckState<bool> isAllSeqCst;
const CheckState<int> newSites(-1);  // workers share it, and each write lands at the end

Shape shapeOf(const Action& action) {
  if (action.kind != Kind::Read) return action.kind == Kind::Store ? Shape::Store : Shape::Fence;
  if (action.update == Update::None) return Shape::Load;
  return action.condition == Test::Always ? Shape::Update : Shape::CompareExchange;
}

// A model's own access, or the compiler's test of a static local's guard, has the program's call
// stack and no order in its source.
bool isInSource(const Action& action, Address address) {
  if (action.site == 0) return operationOf(action) == Operation::Declared;
  const std::optional<Region> region = regionAt(address);
  return !region || region->variable == nullptr ||
         !std::string_view(region->variable->name).starts_with("guard variable");
}

// Gives the running thread's access or fence the orders that the plan has for its call stack.
void overrideOrders(Action& action, Address address) {
  if (!isProgramAccess(operationOf(action))) return;
  const Shape shape = shapeOf(action);
  const std::uint64_t key = hashOfCallStack() + static_cast<std::uint64_t>(shape) +
                            abi::describeAtomic(0, action.order, Update::None, action.failure);
  const OrderPair written{action.order, action.failure};
  const auto [entry, isNew] = ordersOfSites->try_emplace(
      key, *isAllSeqCst ? OrderPair{Order::SeqCst, Order::SeqCst} : written);
  if (isNew) {
    const std::string site =
        toBytes(fixes::Site{key, isInSource(action, address) ? walkCallStack() : CallStack{}, shape,
                            written, operationOf(action) == Operation::Atomic});
    if (write(*newSites, site.data(), site.size()) != std::ssize(site))
      giveUp("cannot list an atomic operation for the search of other orders");
  }
  action.order = entry->second.order;
  action.failure = entry->second.failure;
}

}  // namespace

void attachOrderOverrides(Observers& observers) {
  const std::string& candidateFile = machine.settings.candidateFile;
  if (candidateFile.empty()) return;
  const auto plan = fromBytes<fixes::Plan>(workers::readWholeFile(candidateFile));
  for (const auto& [key, orders] : plan.known) ordersOfSites->emplace(key, orders);
  *isAllSeqCst = plan.isAllSeqCst;
  *newSites = open(candidateFile.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  machine.overridesOrders = true;
  observers.beforeAtomic.attach(overrideOrders);
}

}  // namespace heddle::runtime
