// expect: ok
// The results of each kind of mutex, robust ones and those with a ceiling included.
#define _GNU_SOURCE
#include "../../outcome.h"
#include "../support.h"

static pthread_mutex_t mutex;
static const struct timespec kPast = {1, 0}, kMalformed = {0, -1};

static int initialise(int type, int robustness, int protocol) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, type);
  pthread_mutexattr_setrobust(&attributes, robustness);
  pthread_mutexattr_setprotocol(&attributes, protocol);
  const int error = pthread_mutex_init(&mutex, &attributes);
  pthread_mutexattr_destroy(&attributes);
  return error;
}

static void lockAndEnd(void) { note(pthread_mutex_lock(&mutex)); }

static void stranger(void) {
  note(pthread_mutex_trylock(&mutex));
  note(pthread_mutex_timedlock(&mutex, &kPast));
  note(pthread_mutex_timedlock(&mutex, &kMalformed));
  note(pthread_mutex_clocklock(&mutex, CLOCK_PROCESS_CPUTIME_ID, &kPast));
  note(pthread_mutex_unlock(&mutex));
}

static void relock(int type, int robustness) {
  initialise(type, robustness, PTHREAD_PRIO_NONE);
  pthread_mutex_lock(&mutex);
  note(pthread_mutex_lock(&mutex));
  note(pthread_mutex_trylock(&mutex));
  note(pthread_mutex_consistent(&mutex));
  TOGETHER(stranger);
  for (int i = 0; i < 4; i++) note(pthread_mutex_unlock(&mutex));
  note(pthread_mutex_destroy(&mutex));
}

static void outliveOwner(bool repairs) {
  initialise(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST, PTHREAD_PRIO_NONE);
  TOGETHER(lockAndEnd, lockAndEnd);
  note(pthread_mutex_trylock(&mutex));
  if (repairs) note(pthread_mutex_consistent(&mutex));
  note(pthread_mutex_unlock(&mutex));
  note(pthread_mutex_lock(&mutex));
  note(pthread_mutex_unlock(&mutex));
  note(pthread_mutex_destroy(&mutex));
}

int main(void) {
  relock(PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_STALLED);
  relock(PTHREAD_MUTEX_ERRORCHECK, PTHREAD_MUTEX_ROBUST);
  relock(PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_STALLED);
  outliveOwner(true);
  outliveOwner(false);

  int ceiling = 0;
  note(initialise(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST, PTHREAD_PRIO_PROTECT));
  note(initialise(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_STALLED, PTHREAD_PRIO_PROTECT));
  note(pthread_mutex_setprioceiling(&mutex, 500, &ceiling));
  note(pthread_mutex_setprioceiling(&mutex, 5, &ceiling));
  note(ceiling);
  note(pthread_mutex_getprioceiling(&mutex, &ceiling));
  note(ceiling);
  note(pthread_mutex_lock(&mutex));
  outcome();
}
