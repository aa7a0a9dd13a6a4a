#include "runtime/shims/pthreads/attributes.hpp"

#include <cerrno>
#include <csignal>

#include "runtime/shims/pthreads/pthread.hpp"

namespace heddle::runtime {
namespace {

const RunState<pthread_attr_t> defaults;  // changed only before there are threads

template <typename Attributes>
int initialise(int (*function)(Attributes*), Attributes* attributes) {
  Attributes fresh{};
  const int result = function(&fresh);
  storeAttributes(attributes, fresh);
  return result;
}

template <typename Attributes, typename Setting>
int set(int (*function)(Attributes*, Setting), Attributes* attributes, Setting setting) {
  Attributes copy = loadAttributes(attributes);
  const int result = function(&copy, setting);
  storeAttributes(attributes, copy);
  return result;
}

template <typename Attributes, typename Setting>
int get(int (*function)(const Attributes*, Setting*), const Attributes* attributes, Setting* out) {
  const Attributes copy = loadAttributes(attributes);
  Setting setting{};
  const int result = function(&copy, &setting);
  store(out, setting);
  return result;
}

template <typename Change>
int changeFields(pthread_attr_t* attributes, Change change) {
  pthread_attr_t copy = loadAttributes(attributes);
  ThreadAttributes fields = fieldsOf(copy);
  change(fields);
  std::memcpy(&copy, &fields, sizeof fields);
  storeAttributes(attributes, copy);
  return 0;
}

}  // namespace

std::optional<pthread_attr_t> changedDefaultAttributes() {
  if (!defaults.isUsed()) return std::nullopt;
  return *defaults;
}

std::size_t defaultStackSize() {
  return defaults.isUsed() ? fieldsOf(*defaults).stackSize : kDefaultStackSize;
}

#define HEDDLE_ATTRIBUTES(kind)                                                  \
  HEDDLE_MODEL(int, pthread_##kind##_init)(pthread_##kind##_t * attributes) {    \
    return initialise(pthread_##kind##_init, attributes);                        \
  }                                                                              \
  HEDDLE_MODEL(int, pthread_##kind##_destroy)(pthread_##kind##_t * attributes) { \
    store(attributes, loadAttributes(attributes)); /* without the mark */        \
    return 0;                                                                    \
  }

#define HEDDLE_ATTRIBUTE(kind, name, Setting)                                                     \
  HEDDLE_MODEL(int, pthread_##kind##_set##name)(pthread_##kind##_t * attributes, Setting value) { \
    return set(pthread_##kind##_set##name, attributes, value);                                    \
  }                                                                                               \
  HEDDLE_MODEL(int, pthread_##kind##_get##name)                                                   \
  (const pthread_##kind##_t* attributes, std::add_pointer_t<Setting> out) {                       \
    return get(pthread_##kind##_get##name, attributes, out);                                      \
  }

HEDDLE_ATTRIBUTES(attr)
HEDDLE_ATTRIBUTE(attr, detachstate, int)
HEDDLE_ATTRIBUTE(attr, guardsize, std::size_t)
HEDDLE_ATTRIBUTE(attr, scope, int)
HEDDLE_ATTRIBUTE(attr, schedpolicy, int)
HEDDLE_ATTRIBUTE(attr, inheritsched, int)

HEDDLE_ATTRIBUTES(mutexattr)
HEDDLE_ATTRIBUTE(mutexattr, type, int)
HEDDLE_ATTRIBUTE(mutexattr, pshared, int)
HEDDLE_ATTRIBUTE(mutexattr, protocol, int)
HEDDLE_ATTRIBUTE(mutexattr, prioceiling, int)
HEDDLE_ATTRIBUTE(mutexattr, robust, int)
HEDDLE_ALIAS(pthread_mutexattr_setrobust_np, pthread_mutexattr_setrobust);
HEDDLE_ALIAS(pthread_mutexattr_getrobust_np, pthread_mutexattr_getrobust);

HEDDLE_ATTRIBUTES(condattr)
HEDDLE_ATTRIBUTE(condattr, clock, clockid_t)
HEDDLE_ATTRIBUTE(condattr, pshared, int)

HEDDLE_ATTRIBUTES(rwlockattr)
HEDDLE_ATTRIBUTE(rwlockattr, pshared, int)
HEDDLE_ATTRIBUTE(rwlockattr, kind_np, int)

HEDDLE_ATTRIBUTES(barrierattr)
HEDDLE_ATTRIBUTE(barrierattr, pshared, int)

HEDDLE_MODEL(int, pthread_attr_setschedparam)(pthread_attr_t* attributes, const sched_param* from) {
  const sched_param parameters = load(from);
  return set(pthread_attr_setschedparam, attributes, &parameters);
}
HEDDLE_MODEL(int, pthread_attr_getschedparam)(const pthread_attr_t* attributes, sched_param* to) {
  return get(pthread_attr_getschedparam, attributes, to);
}

HEDDLE_MODEL(int, pthread_attr_setstacksize)(pthread_attr_t* attributes, std::size_t size) {
  return set(pthread_attr_setstacksize, attributes, size);
}
// glibc's default follows the limits of the machine that runs the check.
HEDDLE_MODEL(int, pthread_attr_getstacksize)(const pthread_attr_t* attributes, std::size_t* size) {
  const std::size_t own = fieldsOf(loadAttributes(attributes)).stackSize;
  store(size, own != 0 ? own : defaultStackSize());
  return 0;
}

HEDDLE_MODEL(int, pthread_attr_setstack)(pthread_attr_t* attributes, void* base, std::size_t size) {
  pthread_attr_t copy = loadAttributes(attributes);
  const int result = pthread_attr_setstack(&copy, base, size);
  storeAttributes(attributes, copy);
  return result;
}
HEDDLE_MODEL(int, pthread_attr_getstack)(const pthread_attr_t* attributes, void** base,
                                         std::size_t* size) {
  const ThreadAttributes fields = fieldsOf(loadAttributes(attributes));
  store(base, pointerTo(fields.stackEnd - fields.stackSize));
  store(size, fields.stackSize);
  return 0;
}

HEDDLE_MODEL(int, pthread_attr_setstackaddr)(pthread_attr_t* attributes, void* end) {
  return changeFields(attributes, [&](auto& fields) { fields.stackEnd = addressOf(end); });
}
HEDDLE_MODEL(int, pthread_attr_getstackaddr)(const pthread_attr_t* attributes, void** end) {
  store(end, pointerTo(fieldsOf(loadAttributes(attributes)).stackEnd));
  return 0;
}

HEDDLE_MODEL(int, pthread_attr_setaffinity_np)(pthread_attr_t* attributes, std::size_t size,
                                               const cpu_set_t* set) {
  const auto processors = set != nullptr ? loadProcessors(size, set) : 0;
  return changeFields(attributes, [&](auto& fields) { fields.processors = processors; });
}
HEDDLE_MODEL(int, pthread_attr_getaffinity_np)(const pthread_attr_t* attributes, std::size_t size,
                                               cpu_set_t* set) {
  const std::uint32_t processors = fieldsOf(loadAttributes(attributes)).processors;
  fillBytes(set, processors != 0 ? 0 : UINT8_MAX, size);
  if (processors != 0) storeBytes(set, &processors, std::min(size, sizeof processors));
  return 0;
}

HEDDLE_MODEL(int, pthread_attr_setsigmask_np)(pthread_attr_t* attributes, const sigset_t* set) {
  const std::uint64_t mask = set != nullptr ? loadSignalMask(set) | kSignalMaskIsSet : 0;
  return changeFields(attributes, [&](auto& fields) { fields.signalMask = mask; });
}
HEDDLE_MODEL(int, pthread_attr_getsigmask_np)(const pthread_attr_t* attributes, sigset_t* set) {
  const std::uint64_t mask = fieldsOf(loadAttributes(attributes)).signalMask;
  store(set, {{mask & ~kSignalMaskIsSet}});
  return mask != 0 ? 0 : PTHREAD_ATTR_NO_SIGMASK_NP;
}

HEDDLE_MODEL(int, pthread_getattr_default_np)(pthread_attr_t* attributes) {
  if (defaults.isUsed()) {
    storeAttributes(attributes, *defaults);
    return 0;
  }
  model_pthread_attr_init(attributes);
  return model_pthread_attr_setstacksize(attributes, kDefaultStackSize);
}

HEDDLE_MODEL(int, pthread_setattr_default_np)(const pthread_attr_t* attributes) {
  pthread_attr_t copy = loadAttributes(attributes);
  if (fieldsOf(copy).stackEnd != 0) return EINVAL;
  if (machine.concurrent) {
    unsupported("a change to the default attributes once a thread has been started");
  }
  if (fieldsOf(copy).stackSize == 0) pthread_attr_setstacksize(&copy, defaultStackSize());
  *defaults = copy;
  return 0;
}

std::uint32_t loadProcessors(std::size_t size, const cpu_set_t* set) {
  useBytes(set, size);
  std::uint32_t first = 0;
  std::memcpy(&first, set, std::min(size, sizeof first));
  return first;
}

std::uint64_t loadSignalMask(const sigset_t* set) {
  constexpr std::uint64_t kNeverBlocked = 1U << (SIGKILL - 1) | 1U << (SIGSTOP - 1);
  return load(&set->__val[0]) & ~kNeverBlocked;
}

void describeThread(pthread_attr_t* attributes, bool isJoinable, const ThreadAttributes& stack) {
  model_pthread_attr_init(attributes);
  if (!isJoinable) model_pthread_attr_setdetachstate(attributes, PTHREAD_CREATE_DETACHED);
  changeFields(attributes, [&](ThreadAttributes& fields) {
    fields.guardSize = stack.guardSize;
    fields.stackEnd = stack.stackEnd;
    fields.stackSize = stack.stackSize;
  });
}

}  // namespace heddle::runtime
