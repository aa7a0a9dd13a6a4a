// expect: ok
// expect: assertion
// args: -DWRONG_CLOCK
// says: after.tv_sec >= deadline.tv_sec
// expect: assertion
// args: -DNO_CARRY
// says: error == ETIMEDOUT
// expect: assertion
// args: -DSAME_SECOND
#include "../waits/monitor.h"

static atomic_long beat;
static long millis(clockid_t clock) {
  struct timespec now;
  assert(clock_gettime(clock, &now) == 0);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void beats(void) {
  usleep(5000);
  atomic_store_explicit(&beat, millis(CLOCK_MONOTONIC), RELAXED);
}
static void listens(void) {
  const long latest = atomic_load_explicit(&beat, RELAXED);
  assert(millis(CLOCK_MONOTONIC) >= latest);
}

static void timesOut(clockid_t clock) {
  struct timespec deadline, after;
  clock_gettime(clock, &deadline);
  deadline.tv_sec += 2;
  deadline.tv_nsec += 900000000;
#ifndef NO_CARRY
  deadline.tv_sec += deadline.tv_nsec / 1000000000;
  deadline.tv_nsec %= 1000000000;
#endif
  int error = 0;
  enter();
  while (error == 0) error = pthread_cond_timedwait(&changed, &mutex, &deadline);
  leave();
  assert(error == ETIMEDOUT);
  clock_gettime(clock, &after);
  assert(after.tv_sec >= deadline.tv_sec);
}

int main(void) {
  TOGETHER(beats, listens);
  timesOut(CLOCK_REALTIME);
#ifdef WRONG_CLOCK
  timesOut(CLOCK_MONOTONIC);
#endif
  const long used = millis(CLOCK_THREAD_CPUTIME_ID);
  const clock_t usedByAll = clock();
  sleep(2);
  assert(millis(CLOCK_THREAD_CPUTIME_ID) - used < 100 && clock() - usedByAll < CLOCKS_PER_SEC / 10);
#ifdef SAME_SECOND
  assert(millis(CLOCK_MONOTONIC) % 1000 <= millis(CLOCK_REALTIME) % 1000);
#endif
  struct timespec none = {};
  assert(clock_gettime(10, &none) == -1 && errno == EINVAL);
  assert(clock_nanosleep(CLOCK_THREAD_CPUTIME_ID, 0, &none, NULL) == EINVAL);
  assert(clock_nanosleep(CLOCK_MONOTONIC_RAW, 0, &none, NULL) == ENOTSUP);
}
