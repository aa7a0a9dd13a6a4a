#include "runtime/shims/libc/thread_storage.hpp"

#include <climits>
#include <cstring>

#include "runtime/choices/uncounted.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

namespace heddle::runtime {

HEDDLE_MODEL(void, free)(void* block);

namespace {

// A key is its creator's slot and a serial number, so that it does not depend on the schedule.
constexpr unsigned kSerialBits = 19;

struct Variable {
  const void* identity;
  void* address;
  std::uint64_t size;
};

struct KeyRecord {
  void (*destructor)(void*);
  bool exists;  // once there are threads, a hidden word says whether it has been deleted
  ThreadId deleter = kNoThread;
  Step deletedAfter = 0;
};

struct KeyValue {
  Key key;
  void** address;  // in the program's memory, where loops and the search for leaks can see it
  bool isDestroyed = false;  // in this round of destructors
};

struct Storage {
  RunList<Variable> variables;
  RunList<KeyRecord> createdKeys;
  RunList<KeyValue> values;
  bool isEnding = false;
};

const PerThread<Storage> storage;

KeyRecord* findKey(Key key) {
  const Thread* creator = threadInSlot(key >> kSerialBits);
  if (creator == nullptr) return nullptr;
  RunList<KeyRecord>& keys = storage.of(creator->id).createdKeys;
  const std::size_t serial = key & ((1U << kSerialBits) - 1);
  return serial < keys.size() && keys[serial].exists ? &keys[serial] : nullptr;
}

// A use that is merely unordered with the deletion counts as the earlier of the two.
KeyRecord* useKey(Key key) {
  KeyRecord* record = findKey(key);
  if (record != nullptr &&
      (record->deleter == kNoThread || !machine.isOrdered(record->deleter, record->deletedAfter))) {
    return record;
  }
  reportLockMisuse("a use of a thread-specific key that is deleted or was never created");
  return nullptr;
}

bool isDeleted(Key key) {
  return machine.concurrent &&
         accessHidden(key, loadOf(4, Order::Relaxed, Operation::Internal)).old != 0;
}

void** findValue(Key key) {
  for (const KeyValue& value : storage->values) {
    if (value.key == key) return value.address;
  }
  return nullptr;
}

void* addVariable(const void* identity, std::uint64_t size, std::uint64_t alignment) {
  void* address = allocate(size, alignment, Contents::Zero, Region::Storage::ThreadLocal);
  storage->variables.push({identity, address, size});
  return address;
}

using Destructor = void (*)(void*);

// Null unless it is still to run in this round.
Destructor pendingDestructorOf(const KeyValue& value) {
  const KeyRecord* record = findKey(value.key);
  return record != nullptr && *value.address != nullptr && !value.isDestroyed ? record->destructor
                                                                              : nullptr;
}

// POSIX leaves the order open. It cannot matter once nothing but `free` is left to run.
KeyValue* chooseNextToDestroy() {
  std::uint32_t count = 0;
  bool onlyFrees = true;
  for (const KeyValue& value : storage->values) {
    const Destructor destructor = pendingDestructorOf(value);
    if (destructor == nullptr) continue;
    count++;
    onlyFrees = onlyFrees && destructor == model_free;
  }
  std::uint32_t skipped = onlyFrees ? 0 : choose(count);
  if (skipped != 0) *isUncounted = true;
  for (KeyValue& value : storage->values) {
    if (pendingDestructorOf(value) != nullptr && skipped-- == 0) return &value;
  }
  return nullptr;
}

// Returns whether any ran. A destructor may set values, so the list can grow meanwhile.
bool runKeyDestructors() {
  bool ran = false;
  for (KeyValue& value : storage->values) value.isDestroyed = false;
  while (KeyValue* next = chooseNextToDestroy()) {
    const Destructor destructor = pendingDestructorOf(*next);
    next->isDestroyed = true;
    void* const value = std::exchange(*next->address, nullptr);
    if (isDeleted(next->key)) continue;
    destructor(value);
    ran = true;
  }
  return ran;
}

}  // namespace

void* threadLocal(const void* identity, std::uint64_t size, std::uint64_t alignment,
                  const void* initial) {
  for (const Variable& variable : storage->variables) {
    if (variable.identity == identity) return variable.address;
  }
  void* address = addVariable(identity, size, alignment);
  if (initial != nullptr) std::memcpy(address, initial, size);
  return address;
}

bool hasThreadLocals(ThreadId thread) { return !storage.of(thread).variables.empty(); }

std::optional<Key> createKey(void (*destructor)(void*)) {
  const auto isLive = [](const KeyRecord& key) { return key.exists && key.deleter == kNoThread; };
  if (storage->createdKeys.size() >= PTHREAD_KEYS_MAX &&
      std::ranges::count_if(storage->createdKeys, isLive) >= PTHREAD_KEYS_MAX) {
    return std::nullopt;
  }
  addToLog(LogEntry::What::Change);
  storage->createdKeys.push({destructor, true});
  return machine.self->slot << kSerialBits | static_cast<Key>(storage->createdKeys.size() - 1);
}

bool deleteKey(Key key) {
  KeyRecord* record = useKey(key);
  if (record == nullptr) return false;
  addToLog(LogEntry::What::Change);
  if (!machine.concurrent) {
    record->exists = false;
    return true;
  }
  const Action erase = updateOf(4, Update::Exchange, 1, Order::Relaxed, Operation::Internal);
  if (accessHidden(key, erase).old != 0) {
    reportLockMisuse("two threads delete one thread-specific key");
    return false;
  }
  record = findKey(key);  // the list may have moved while this thread was paused
  record->deleter = machine.id;
  record->deletedAfter = machine.step;
  return true;
}

bool setKeyValue(Key key, const void* value) {
  if (useKey(key) == nullptr) return false;
  void** address = findValue(key);
  if (address == nullptr) {
    address = static_cast<void**>(addVariable(nullptr, sizeof(void*), alignof(void*)));
    storage->values.push({key, address});
  }
  storeBytes(static_cast<void*>(address), static_cast<const void*>(&value), sizeof value);
  return true;
}

void* keyValue(Key key) {
  const KeyRecord* record = useKey(key);
  void** address = record != nullptr ? findValue(key) : nullptr;
  if (address == nullptr) return nullptr;
  // Among the destructors, glibc also clears the values of the keys that have none.
  if (storage->isEnding && record->destructor == nullptr && *address != nullptr && choose(2) != 0) {
    *isUncounted = true;
    *address = nullptr;
  }
  return *address;
}

void destroyThreadStorage() {
  if (!storage.isUsedBy(machine.id)) return;
  storage->isEnding = true;
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS && runKeyDestructors(); round++) {
  }
  for (const Variable& variable : storage->variables) {
    if (machine.tracing) traceEndOfLocal(addressOf(variable.address), variable.size);
    retireFromHeap(*blockNear(addressOf(variable.address)));
  }
}

}  // namespace heddle::runtime
