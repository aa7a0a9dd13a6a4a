// <threads.h>, whose objects are glibc's pthread objects under other names.
#include <threads.h>

#include <cerrno>

#include "runtime/choices/library_choices.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"
#include "runtime/shims/pthreads/pthread.hpp"

namespace heddle::runtime {
namespace {

int translate(int error) {
  switch (error) {
    case 0:
      return thrd_success;
    case EBUSY:
      return thrd_busy;
    case ETIMEDOUT:
      return thrd_timedout;
    default:
      return thrd_error;
  }
}

// POSIX has a recursive mutex refuse a thread that does not hold it. C leaves that undefined.
int translateRelease(int error) {
  if (error == EPERM) reportLockMisuse("an unlock of a mutex that this thread does not hold");
  return translate(error);
}

}  // namespace

// The routine's int comes back in the low half of the register that holds a pointer.
HEDDLE_MODEL(int, thrd_create)(pthread_t* handle, void* (*routine)(void*), void* argument) {
  return translate(model_pthread_create(handle, nullptr, routine, argument));
}

HEDDLE_MODEL(int, thrd_join)(pthread_t handle, int* result) {
  void* value = nullptr;
  const int error = joinByHandle(handle, result != nullptr ? &value : nullptr);
  if (error == 0 && result != nullptr) store(result, static_cast<int>(addressOf(value)));
  return translate(error);
}

HEDDLE_MODEL(int, thrd_detach)(pthread_t handle) { return translate(model_pthread_detach(handle)); }

HEDDLE_MODEL(int, mtx_init)(pthread_mutex_t* mutex, int type) {
  model_pthread_mutex_init(mutex, nullptr);
  if ((type & mtx_recursive) != 0) store(&mutex->__data.__kind, PTHREAD_MUTEX_RECURSIVE);
  if ((type & mtx_timed) == 0) forbidTimedLocks(mutex);
  return thrd_success;
}

HEDDLE_MODEL(void, mtx_destroy)(pthread_mutex_t* mutex) { model_pthread_mutex_destroy(mutex); }
HEDDLE_MODEL(int, mtx_lock)(pthread_mutex_t* mutex) {
  return translate(model_pthread_mutex_lock(mutex));
}
HEDDLE_MODEL(int, mtx_trylock)(pthread_mutex_t* mutex) {
  if (!isUsing(mutex) && tryFailsSpuriously()) return thrd_busy;
  return translate(model_pthread_mutex_trylock(mutex));
}
HEDDLE_MODEL(int, mtx_unlock)(pthread_mutex_t* mutex) {
  return translateRelease(model_pthread_mutex_unlock(mutex));
}
HEDDLE_MODEL(int, mtx_timedlock)(pthread_mutex_t* mutex, const timespec* deadline) {
  if (forbidsTimedLocks(mutex)) reportLockMisuse("a timed lock of a mutex made without mtx_timed");
  return translate(model_pthread_mutex_timedlock(mutex, deadline));
}

HEDDLE_MODEL(int, cnd_init)(pthread_cond_t* condition) {
  return translate(model_pthread_cond_init(condition, nullptr));
}
HEDDLE_MODEL(void, cnd_destroy)(pthread_cond_t* condition) {
  model_pthread_cond_destroy(condition);
}
HEDDLE_MODEL(int, cnd_signal)(pthread_cond_t* condition) {
  return translate(model_pthread_cond_signal(condition));
}
HEDDLE_MODEL(int, cnd_broadcast)(pthread_cond_t* condition) {
  return translate(model_pthread_cond_broadcast(condition));
}
HEDDLE_MODEL(int, cnd_timedwait)(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                 const timespec* deadline) {
  return translateRelease(model_pthread_cond_timedwait(condition, mutex, deadline));
}
HEDDLE_MODEL(int, cnd_wait)(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return model_cnd_timedwait(condition, mutex, nullptr);
}

}  // namespace heddle::runtime
