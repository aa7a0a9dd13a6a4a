// expect: ok
#include "../support.h"

#include <threads.h>

static mtx_t mutex;

static void visitor(void) {
  struct timespec deadline = inOneSecond();
  assert(mtx_trylock(&mutex) == thrd_busy);
  assert(mtx_timedlock(&mutex, &deadline) == thrd_timedout);
}

int main(void) {
  cnd_t never;
  cnd_init(&never);
  mtx_init(&mutex, mtx_timed | mtx_recursive);
  mtx_lock(&mutex);
  assert(mtx_lock(&mutex) == thrd_success);
  mtx_unlock(&mutex);
  TOGETHER(visitor);
  struct timespec deadline = inOneSecond();
  int result;
  while ((result = cnd_timedwait(&never, &mutex, &deadline)) == thrd_success) {
  }
  assert(result == thrd_timedout);
  assert(thrd_sleep(&(struct timespec){.tv_sec = 10}, NULL) == 0);
  assert(time(NULL) >= deadline.tv_sec + 10 && thrd_equal(thrd_current(), thrd_current()));
}
