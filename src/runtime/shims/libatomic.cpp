// The calls that a compiler makes for atomics whose size or alignment has no instruction.
#include <fmt/core.h>

#include "runtime/choices/address_watch.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {
namespace {

Order orderOf(int order) {
  switch (order) {
    case __ATOMIC_RELAXED:
      return Order::Relaxed;
    case __ATOMIC_CONSUME:
    case __ATOMIC_ACQUIRE:
      return Order::Acquire;
    case __ATOMIC_RELEASE:
      return Order::Release;
    case __ATOMIC_ACQ_REL:
      return Order::AcqRel;
    default:
      return Order::SeqCst;
  }
}

void checkSize(std::size_t size) {
  if (size > sizeof(Value)) unsupported(fmt::format("an atomic object of {} bytes", size));
}

Value valueAt(const void* address, std::size_t size) {
  checkSize(size);
  Value value = 0;
  __heddle_load_bytes(address, &value, size);
  return value;
}

}  // namespace

HEDDLE_MODEL(void, __atomic_load)(std::size_t size, void* object, void* result, int order) {
  checkSize(size);
  const AtomicResult read = accessAtomic(addressOf(object), loadOf(size, orderOf(order)));
  storeBytes(result, &read.old, size, read.undefined);
}

HEDDLE_MODEL(void, __atomic_store)(std::size_t size, void* object, void* value, int order) {
  accessAtomic(addressOf(object), storeOf(size, valueAt(value, size), orderOf(order)));
}

HEDDLE_MODEL(void, __atomic_exchange)(std::size_t size, void* object, void* value, void* result,
                                      int order) {
  const AtomicResult read = accessAtomic(
      addressOf(object), updateOf(size, Update::Exchange, valueAt(value, size), orderOf(order)));
  storeBytes(result, &read.old, size, read.undefined);
}

HEDDLE_MODEL(bool, __atomic_compare_exchange)(std::size_t size, void* object, void* expected,
                                              void* desired, int success, int failure) {
  const Action exchange =
      updateOf(size, Update::Exchange, valueAt(desired, size), orderOf(success));
  const AtomicResult read = accessAtomic(
      addressOf(object), onlyIf(exchange, Test::Equal, valueAt(expected, size), orderOf(failure)));
  if (read.wrote) return true;
  noteComparison(valueAt(expected, size), read.old);
  storeBytes(expected, &read.old, size);
  return false;
}

HEDDLE_MODEL(bool, __atomic_is_lock_free)(std::size_t size) { return size <= sizeof(Value); }

}  // namespace heddle::runtime
