#include "runtime/shims/libc/thread_storage.hpp"

#include <climits>
#include <cstring>

#include "runtime/choices/uncounted.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/memory/stack_use.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

namespace heddle::runtime {

HEDDLE_MODEL(void, free)(void* block);

namespace {

// A key is its creator's slot and a serial number, so that it does not depend on the schedule.
// The program knows it by that number, unless it took over the number of a deleted key.
constexpr unsigned kSerialBits = 19;

struct Variable {
  const void* identity;
  void* address;
  std::uint64_t size;
  bool hasEnded = false;
};

struct KeyRecord {
  void (*destructor)(void*);
  bool exists;  // once there are threads, a hidden word says whether it has been deleted
  ThreadId deleter = kNoThread;
  Step deletedAfter = 0;
  Key heir = 0;  // that took over its number
  Step inheritedAfter = 0;
};

struct KeyUse {
  Key key;
  Step steps;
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
  RunList<KeyUse> latestUses;
  std::optional<bool> reusesNumbers;
  bool isEnding = false;
};

const PerThread<Storage> storage;

KeyRecord* findRecord(Key key) {
  const Thread* creator = threadInSlot(key >> kSerialBits);
  if (creator == nullptr) return nullptr;
  RunList<KeyRecord>& keys = storage.of(creator->id).createdKeys;
  const std::size_t serial = key & ((1U << kSerialBits) - 1);
  return serial < keys.size() ? &keys[serial] : nullptr;
}

KeyRecord* findKey(Key key) {
  KeyRecord* record = findRecord(key);
  return record != nullptr && record->exists ? record : nullptr;
}

bool isDeletedBefore(const KeyRecord& record) {
  return !record.exists ||
         (record.deleter != kNoThread && machine.isOrdered(record.deleter, record.deletedAfter));
}

// The latest key with this number that the running thread can know of.
Key keyWithNumber(Key number) {
  Key key = number;
  for (const KeyRecord* record = findRecord(key);
       record != nullptr && record->heir != 0 &&
       machine.isOrdered(threadInSlot(key >> kSerialBits)->id, record->inheritedAfter);
       record = findRecord(key)) {
    key = record->heir;
  }
  return key;
}

// The use could as well come second. If the user allows that, it counts as the earlier of the two.
void reportUnorderedDeletion() {
  reportLockMisuse("a thread-specific key is used and deleted, and nothing orders the two");
}

KeyRecord* useKey(Key key) {
  KeyRecord* record = findRecord(key);
  if (record == nullptr || isDeletedBefore(*record)) {
    reportLockMisuse("a use of a thread-specific key that is deleted or was never created");
    return nullptr;
  }
  if (record->deleter != kNoThread) reportUnorderedDeletion();
  RunList<KeyUse>& uses = storage->latestUses;
  KeyUse* use = std::ranges::find(uses, key, &KeyUse::key);
  (use != uses.end() ? *use : uses.push({})) = {key, machine.step};
  return record;
}

void checkUsesAreOver(Key key) {
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread) || !storage.isUsedBy(thread->id)) continue;
    for (const KeyUse& use : storage.of(thread->id).latestUses) {
      if (use.key == key && !machine.isOrdered(thread->id, use.steps)) reportUnorderedDeletion();
    }
  }
}

// glibc hands out the lowest free number, but only a fresh one shows a use of the deleted key. So a
// thread that could reuse one of its own does so always in one branch, and never in the other.
Key chooseNumber(Key fresh) {
  Key number = fresh >> kSerialBits << kSerialBits;
  const auto isHeir = [&](Key key) {
    return std::ranges::count(storage->createdKeys, key, &KeyRecord::heir) != 0 && key != 0;
  };
  if (storage->reusesNumbers == false || !machine.settings.reuseAddresses) return fresh;
  while (number != fresh &&
         (!isDeletedBefore(*findRecord(keyWithNumber(number))) || isHeir(number)))
    number++;
  if (number == fresh) return fresh;
  if (!storage->reusesNumbers) storage->reusesNumbers = choose(2) != 0;
  if (!*storage->reusesNumbers) return fresh;
  *isUncounted = true;
  KeyRecord& donor = *findRecord(keyWithNumber(number));
  donor.heir = fresh;
  donor.inheritedAfter = machine.step;
  return number;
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

void end(Variable& variable) {
  if (std::exchange(variable.hasEnded, true)) return;
  if (machine.tracing) traceEndOfLocal(addressOf(variable.address), variable.size);
  retireFromHeap(*blockNear(addressOf(variable.address)));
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
  chargeThreadLocal(size);
  void* address = addVariable(identity, size, alignment);
  if (initial != nullptr) std::memcpy(address, initial, size);
  return address;
}

void endThreadLocal(const void* address) {
  Variable* variable = std::ranges::find(storage->variables, address, &Variable::address);
  if (variable != storage->variables.end()) end(*variable);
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
  return chooseNumber(machine.self->slot << kSerialBits |
                      static_cast<Key>(storage->createdKeys.size() - 1));
}

bool deleteKey(Key number) {
  const Key key = keyWithNumber(number);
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
  checkUsesAreOver(key);
  record = findKey(key);  // the list may have moved while this thread was paused
  record->deleter = machine.id;
  record->deletedAfter = machine.step;
  return true;
}

bool setKeyValue(Key number, const void* value) {
  const Key key = keyWithNumber(number);
  if (useKey(key) == nullptr) return false;
  void** address = findValue(key);
  if (address == nullptr) {
    address = static_cast<void**>(addVariable(nullptr, sizeof(void*), alignof(void*)));
    storage->values.push({key, address});
  }
  storeBytes(static_cast<void*>(address), static_cast<const void*>(&value), sizeof value);
  return true;
}

void* keyValue(Key number) {
  const Key key = keyWithNumber(number);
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
  for (Variable& variable : storage->variables) end(variable);
}

}  // namespace heddle::runtime
