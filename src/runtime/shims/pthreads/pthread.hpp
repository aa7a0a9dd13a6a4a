// The models that other libraries' models are built on.
#pragma once

#include <pthread.h>

#include "runtime/os/model.hpp"

namespace heddle::runtime {

HEDDLE_MODEL(int, pthread_create)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
HEDDLE_MODEL(int, pthread_join)(pthread_t, void**);
HEDDLE_MODEL(int, pthread_detach)(pthread_t);
HEDDLE_MODEL(int, pthread_mutex_init)(pthread_mutex_t*, const pthread_mutexattr_t*);
HEDDLE_MODEL(int, pthread_mutex_destroy)(pthread_mutex_t*);
HEDDLE_MODEL(int, pthread_mutex_lock)(pthread_mutex_t*);
HEDDLE_MODEL(int, pthread_mutex_trylock)(pthread_mutex_t*);
HEDDLE_MODEL(int, pthread_mutex_timedlock)(pthread_mutex_t*, const timespec*);
HEDDLE_MODEL(int, pthread_mutex_unlock)(pthread_mutex_t*);
HEDDLE_MODEL(int, pthread_cond_init)(pthread_cond_t*, const pthread_condattr_t*);
HEDDLE_MODEL(int, pthread_cond_destroy)(pthread_cond_t*);
HEDDLE_MODEL(int, pthread_cond_timedwait)(pthread_cond_t*, pthread_mutex_t*, const timespec*);
HEDDLE_MODEL(int, pthread_cond_signal)(pthread_cond_t*);
HEDDLE_MODEL(int, pthread_cond_broadcast)(pthread_cond_t*);

// C, unlike POSIX, allows a timed lock only on a mutex that was made for it. The mark is set
// straight after the initialisation.
void forbidTimedLocks(pthread_mutex_t* object);
[[nodiscard]] bool forbidsTimedLocks(pthread_mutex_t* object);

// As pthread_join, but `result` is the runtime's own memory.
int joinByHandle(pthread_t handle, void** result);

// The thread that `call` names. It is null if the identifier is dead, and the user allows that.
[[nodiscard]] Thread* threadOf(pthread_t handle, const char* call);

// What the C library and the kernel do for a thread after its last destructor.
void finishPosixThread();
void releaseRobustMutexes();

}  // namespace heddle::runtime
