// expect: ok
// args: --no-spurious-wakeups
// expect: assertion
#include "monitor.h"

int main(void) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  assert(pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0);
  pthread_cond_init(&changed, &attributes);
  pthread_condattr_destroy(&attributes);
  struct timespec deadline;
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += 3600;
  enter();
  assert(pthread_cond_timedwait(&changed, &mutex, &deadline) == ETIMEDOUT);
  assert(pthread_cond_clockwait(&changed, &mutex, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT);
  assert(pthread_mutex_trylock(&mutex) == EBUSY);
  leave();
  assert(pthread_cond_destroy(&changed) == 0);
}
