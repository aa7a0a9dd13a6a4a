#include "runtime/shims/pthreads/thread_traits.hpp"

#include <sched.h>

#include <cerrno>

#include "runtime/core/scheduler.hpp"
#include "runtime/os/hidden_words.hpp"
#include "runtime/reductions/symmetry.hpp"
#include "runtime/shims/pthreads/pthread.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kNameSize = 16;
// The last byte of a name is its terminator, so no property has this bit of its own.
constexpr Value kIsSet = Value{1} << 127;

struct Record {
  ThreadTraits own;
  std::array<Value, 3> initial{};  // the properties before any event changed them
  ThreadTraits ofLastChild;
};
const PerThread<Record> records;

const RunState<int> concurrency;  // changed only before there are threads

// Once there are threads, a property is a relaxed atomic in a hidden word.
Address wordOf(const Thread& thread, Property property) {
  return slotBase(thread.slot) + sizeof(Value) * (1 + static_cast<Address>(property));
}

Value get(const Thread& thread, Property property) {
  const auto index = static_cast<std::size_t>(property);
  Value value = 0;
  if (machine.concurrent) {
    noteIdentityIsUsed();
    const Action look = loadOf(sizeof value, Order::Relaxed, Operation::Internal);
    value = pollHidden(wordOf(thread, property), look).old;
  }
  if (value == 0) value = records.of(thread.id).initial[index];
  if (&thread == machine.self) records->own.properties[index] = value;
  return value & ~kIsSet;
}

void set(const Thread& thread, Property property, Value value) {
  const auto index = static_cast<std::size_t>(property);
  value |= kIsSet;
  if (&thread == machine.self) records->own.properties[index] = value;
  if (machine.concurrent) {
    noteIdentityIsUsed();
    accessHidden(wordOf(thread, property),
                 storeOf(sizeof value, value, Order::Relaxed, Operation::Internal));
  } else {
    records->initial[index] = value;
  }
}

struct Scheduling {
  int policy;
  int priority;

  [[nodiscard]] bool isValid() const {
    const int lowest = sched_get_priority_min(policy & ~SCHED_RESET_ON_FORK);
    return lowest >= 0 && priority >= lowest &&
           priority <= sched_get_priority_max(policy & ~SCHED_RESET_ON_FORK);
  }
  [[nodiscard]] Value bits() const { return std::bit_cast<std::uint64_t>(*this); }
};

Scheduling schedulingOf(const Thread& thread) {
  return std::bit_cast<Scheduling>(static_cast<std::uint64_t>(get(thread, Property::Scheduling)));
}

// Every schedule is explored whatever the priorities are, as on a machine with enough processors.
int setScheduling(const Thread* thread, Scheduling scheduling) {
  if (thread == nullptr) return ESRCH;
  if (!scheduling.isValid()) return EINVAL;
  set(*thread, Property::Scheduling, scheduling.bits());
  return 0;
}

int setAffinity(const Thread* thread, std::size_t size, const cpu_set_t* processors) {
  if (thread == nullptr) return ESRCH;
  const std::uint32_t first = loadProcessors(size, processors);
  if (first == 0 && CPU_COUNT_S(size, processors) == 0) return EINVAL;
  set(*thread, Property::Affinity, first);
  return 0;
}

int withErrno(int error) { return error == 0 ? 0 : failWithErrno(error); }

int applyAttributes(const pthread_attr_t& attributes, ThreadTraits& traits) {
  constexpr std::uint64_t kAddressSpace = std::uint64_t{1} << 47;
  const ThreadAttributes fields = fieldsOf(attributes);
  if (fields.stackSize >= kAddressSpace) return EAGAIN;
  if (fields.stackSize != 0) traits.stackSize = fields.stackSize;
  traits.stackEnd = fields.stackEnd;
  traits.guardSize = fields.stackEnd != 0 ? 0 : fields.guardSize;
  if (fields.signalMask != 0) traits.signalMask = fields.signalMask & ~kSignalMaskIsSet;
  if (fields.processors != 0) {
    traits.properties[static_cast<std::size_t>(Property::Affinity)] = fields.processors | kIsSet;
  }
  int inherits = PTHREAD_INHERIT_SCHED;
  pthread_attr_getinheritsched(&attributes, &inherits);
  if (inherits == PTHREAD_INHERIT_SCHED) return 0;
  const Scheduling scheduling{fields.policy, fields.priority};
  traits.properties[static_cast<std::size_t>(Property::Scheduling)] = scheduling.bits() | kIsSet;
  return scheduling.isValid() ? 0 : EINVAL;
}

// Locals lie elsewhere. But glibc keeps its own record of the thread at the end of the stack, so a
// stack that is freed too early, or that two threads share, is still found.
void writeEndOfStack(Address end) {
  if (end != 0) willWrite(pointerTo(end - sizeof(Address)), sizeof(Address));
}

}  // namespace

ThreadTraits traitsOf(const Thread& thread) {
  return records.isUsedBy(thread.id) ? records.of(thread.id).own : ThreadTraits{};
}

void setSignalMask(std::uint64_t mask) { records->own.signalMask = mask; }

int passOnTraits(Thread& child, const pthread_attr_t* attributes) {
  if (attributes == nullptr && !records.isUsedBy(machine.id)) return 0;
  ThreadTraits traits{.properties = records->own.properties,
                      .stackSize = defaultStackSize(),
                      .signalMask = records->own.signalMask};
  if (const int error = attributes != nullptr ? applyAttributes(*attributes, traits) : 0) {
    return error;
  }
  writeEndOfStack(traits.stackEnd);
  // Threads that differ here cannot change places.
  if (std::exchange(records->ofLastChild, traits) != traits)
    machine.self->symmetryFrom = machine.step;
  records.of(child.id) = {.own = traits, .initial = traits.properties};
  return 0;
}

void leaveProvidedStack() {
  if (records.isUsedBy(machine.id)) writeEndOfStack(records->own.stackEnd);
}

int realTimePriority() { return schedulingOf(*machine.self).priority; }

std::uint32_t affinityOf(const Thread& thread) {
  return static_cast<std::uint32_t>(get(thread, Property::Affinity));
}

Thread* threadOfKernelId(int id) {
  if (id == 0) return machine.self;
  return id >= kProcessId ? threadInSlot(kImageSlots + (id - kProcessId)) : nullptr;
}

void setThreadName(const Thread& thread, const char* name) {
  Value bytes = 0;
  std::memcpy(&bytes, name, useString(name, kNameSize - 1));
  // An empty name must not pass for none.
  set(thread, Property::Name, bytes != 0 ? bytes : Value{1} << 8);
}

void getThreadName(const Thread& thread, char* buffer) {
  constexpr std::array<char, kNameSize> kProgramName{"program"};
  const Value bytes = get(thread, Property::Name);
  storeBytes(buffer, bytes != 0 ? static_cast<const void*>(&bytes) : &kProgramName, kNameSize);
}

HEDDLE_MODEL(int, pthread_setname_np)(pthread_t handle, const char* name) {
  const Thread* thread = threadOf(handle, "pthread_setname_np");
  if (useString(name) >= kNameSize) return ERANGE;
  if (thread == nullptr) return ENOENT;
  setThreadName(*thread, name);
  return 0;
}

HEDDLE_MODEL(int, pthread_getname_np)(pthread_t handle, char* buffer, std::size_t size) {
  const Thread* thread = threadOf(handle, "pthread_getname_np");
  if (size < kNameSize) return ERANGE;
  if (thread == nullptr) return ENOENT;
  getThreadName(*thread, buffer);
  return 0;
}

HEDDLE_MODEL(int, pthread_setschedparam)(pthread_t handle, int policy, const sched_param* from) {
  return setScheduling(threadOf(handle, "pthread_setschedparam"),
                       {policy, load(&from->sched_priority)});
}

HEDDLE_MODEL(int, pthread_setschedprio)(pthread_t handle, int priority) {
  const Thread* thread = threadOf(handle, "pthread_setschedprio");
  return thread != nullptr ? setScheduling(thread, {schedulingOf(*thread).policy, priority})
                           : ESRCH;
}

HEDDLE_MODEL(int, pthread_getschedparam)(pthread_t handle, int* policy, sched_param* to) {
  const Thread* thread = threadOf(handle, "pthread_getschedparam");
  if (thread == nullptr) return ESRCH;
  const Scheduling scheduling = schedulingOf(*thread);
  store(policy, scheduling.policy);
  store(&to->sched_priority, scheduling.priority);
  return 0;
}

HEDDLE_MODEL(int, sched_setscheduler)(pid_t id, int policy, const sched_param* from) {
  return withErrno(setScheduling(threadOfKernelId(id), {policy, load(&from->sched_priority)}));
}

HEDDLE_MODEL(int, sched_getscheduler)(pid_t id) {
  const Thread* thread = threadOfKernelId(id);
  return thread != nullptr ? schedulingOf(*thread).policy : failWithErrno(ESRCH);
}

HEDDLE_MODEL(int, pthread_setaffinity_np)(pthread_t handle, std::size_t size,
                                          const cpu_set_t* set) {
  return setAffinity(threadOf(handle, "pthread_setaffinity_np"), size, set);
}

HEDDLE_MODEL(int, sched_setaffinity)(pid_t id, std::size_t size, const cpu_set_t* set) {
  return withErrno(setAffinity(threadOfKernelId(id), size, set));
}

// The kernel's encoding of a thread's clock of processor time.
HEDDLE_MODEL(int, pthread_getcpuclockid)(pthread_t handle, clockid_t* clock) {
  constexpr unsigned kPerThreadClock = 6;
  const Thread* thread = threadOf(handle, "pthread_getcpuclockid");
  if (thread == nullptr) return ESRCH;
  store(clock,
        static_cast<clockid_t>(~(kProcessId + thread->slot - kImageSlots) << 3 | kPerThreadClock));
  return 0;
}

HEDDLE_MODEL(int, pthread_setconcurrency)(int level) {
  if (level < 0) return EINVAL;
  if (!machine.concurrent) {
    *concurrency = level;
  } else if (level != *concurrency) {
    unsupported("a call to `pthread_setconcurrency` once a thread has been started");
  }
  return 0;
}
HEDDLE_MODEL(int, pthread_getconcurrency)() { return *concurrency; }

void attachThreadTraits(Observers& observers) {
  observers.stackSize.attach([] { return std::optional(traitsOf(*machine.self).stackSize); });
}

// Rust asks where its stack is, to tell an overflow from other faults.
HEDDLE_MODEL(int, pthread_getattr_np)(pthread_t handle, pthread_attr_t* attributes) {
  const Thread* thread = threadOf(handle, "pthread_getattr_np");
  if (thread == nullptr) return ESRCH;
  const ThreadTraits traits = traitsOf(*thread);
  describeThread(attributes, thread->joinable,
                 {.guardSize = traits.guardSize,
                  .stackEnd = traits.stackEnd != 0 ? traits.stackEnd : thread->stackTop,
                  .stackSize = traits.stackSize});
  return 0;
}

}  // namespace heddle::runtime
