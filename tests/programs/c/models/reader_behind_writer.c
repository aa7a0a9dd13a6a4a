// expect: ok
// A lock that prefers writers refuses an attempt to read while one waits.
#define _GNU_SOURCE
#include "../../outcome.h"
#include "../support.h"

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void writer(void) {
  pthread_rwlock_wrlock(&lock);
  pthread_rwlock_unlock(&lock);
}

static void latecomer(void) {
  usleep(2000);
  const struct timespec past = {1, 0};
  for (int i = 0; i < 2; i++) {
    const int error =
        i ? pthread_rwlock_timedrdlock(&lock, &past) : pthread_rwlock_tryrdlock(&lock);
    note(error);
    if (error == 0) pthread_rwlock_unlock(&lock);
  }
}

int main(void) {
  pthread_rwlock_rdlock(&lock);
  const pthread_t waiting = start(writer);
  TOGETHER(latecomer);
  pthread_rwlock_unlock(&lock);
  join(waiting);
  outcome();
}
