// Tells the mutexes of C++ from a pthread_mutex_t, since a thread must not end while it owns one.
// They start with a spin count of 1, which glibc ignores for these kinds. See shims/cxx/locks.cpp.
#pragma once
#pragma GCC system_header

#include_next <bits/gthr.h>

#if defined __GTHREAD_MUTEX_INIT && defined __GTHREAD_RECURSIVE_MUTEX_INIT
#undef __GTHREAD_MUTEX_INIT
#undef __GTHREAD_RECURSIVE_MUTEX_INIT
#define __GTHREAD_MUTEX_INIT {{0, 0, 0, 0, PTHREAD_MUTEX_TIMED_NP, 1}}
#define __GTHREAD_RECURSIVE_MUTEX_INIT {{0, 0, 0, 0, PTHREAD_MUTEX_RECURSIVE_NP, 1}}
#endif
