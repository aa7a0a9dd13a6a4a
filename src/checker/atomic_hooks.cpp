// Turns the instrumented code's atomic operations into actions.
#include "runtime/choices/address_watch.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/shims/atomic_sections.hpp"

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

namespace {

// Inlined, so that the return address is the hook's.
[[gnu::always_inline]] inline Action decode(std::uint32_t how, Kind kind, Value operand = 0) {
  return {.operand = operand,
          .site = addressOf(__builtin_return_address(0)),
          .kind = kind,
          .order = abi::orderOf(how),
          .update = abi::updateOf(how),
          .size = static_cast<std::uint8_t>(abi::sizeOf(how)),
          .blind = (how & abi::kBlind) != 0};
}

[[gnu::always_inline]] inline AtomicResult exchangeIfEqual(void* address, std::uint32_t how,
                                                           Value expected, Value desired) {
  Action action =
      onlyIf(decode(how, Kind::Read, desired), Test::Equal, expected, abi::failureOf(how));
  action.update = Update::Exchange;
  action.weak = abi::isWeak(how) && !machine.observers.isUndisturbed();
  const AtomicResult result = accessAtomicWith(addressOf(address), action);
  if (!result.wrote && action.size >= sizeof(Address)) noteComparison(expected, result.old);
  return result;
}

abi::Loaded loaded(const AtomicResult& result) {
  return {static_cast<std::uint64_t>(result.old), result.undefined};
}

// A thread must not wait inside the section that its load gets, since no other could then begin.
std::uint64_t awaitAmongSections(const void* address, const Action& wait) {
  const Step start = machine.step;
  Value value = 0;
  {
    const ImplicitSection section(address);
    Action load = wait;
    if (section.isBegun()) load.guard = Test::Always;
    value = accessAtomicWith(addressOf(address), load).old;
  }
  if (!wait.admits(value)) stopSpinning(start, start);
  return static_cast<std::uint64_t>(value);
}

}  // namespace

abi::Loaded __heddle_atomic_load(const void* address, std::uint32_t how) {
  const ImplicitSection section(address);
  Action action = decode(how, Kind::Read);
  return loaded(accessAtomicWith(addressOf(address), action));
}

void __heddle_atomic_store(void* address, std::uint32_t how, std::uint64_t value) {
  const ImplicitSection section(address);
  Action action = decode(how, Kind::Store, value);
  accessAtomicWith(addressOf(address), action);
}

abi::Loaded __heddle_atomic_update(void* address, std::uint32_t how, std::uint64_t operand) {
  const ImplicitSection section(address);
  Action action = decode(how, Kind::Read, operand);
  return loaded(accessAtomicWith(addressOf(address), action));
}

abi::Exchanged __heddle_atomic_compare_exchange(void* address, std::uint32_t how,
                                                std::uint64_t expected, std::uint64_t desired) {
  const ImplicitSection section(address);
  const AtomicResult result = exchangeIfEqual(address, how, expected, desired);
  return {static_cast<std::uint64_t>(result.old), result.wrote ? 1U : 0U};
}

std::uint64_t __heddle_atomic_await(const void* address, std::uint32_t how, std::uint32_t test,
                                    std::uint64_t constant) {
  Action action = once(decode(how, Kind::Read), static_cast<Test>(test), constant);
  action.spins = true;
  if (*hasAtomicSections) [[unlikely]]
    return awaitAmongSections(address, action);
  const std::uint64_t value = loaded(accessAtomicWith(addressOf(address), action)).value;
  if (isChecked(value)) noteComparison(constant, value);
  return value;
}

std::uint32_t __heddle_atomic_wide(void* address, std::uint32_t how, abi::WideAtomic kind,
                                   Value* values) {
  const ImplicitSection section(address);
  const bool stores = kind == abi::WideAtomic::Store;
  const Value operand = kind == abi::WideAtomic::Load ? 0 : values[0];
  const AtomicResult result =
      kind == abi::WideAtomic::CompareExchange
          ? exchangeIfEqual(address, how, values[1], operand)
          : accessAtomic(addressOf(address),
                         decode(how, stores ? Kind::Store : Kind::Read, operand));
  values[1] = result.old;
  return result.wrote ? 1 : 0;
}

void __heddle_argument_is_unused() { machine.isArgumentUnused = true; }
void __heddle_result_is_unused() { machine.isResultUnused = true; }

void __heddle_fence(std::uint32_t order) {
  if (!machine.concurrent) return;
  Action action{.site = addressOf(__builtin_return_address(0)),
                .kind = Kind::Fence,
                .order = static_cast<Order>(order)};
  machine.observers.beforeAtomic(action, 0);
  perform(action);
}
