// expect: assertion
// expect: assertion
// args: -DSEMAPHORE
// A round that only takes the lock and gives it back can still make another thread's attempt fail.
#include "../waits/monitor.h"

#include <semaphore.h>

static int flag, wasBusy;

#ifdef SEMAPHORE
static sem_t permit;
#define enter() sem_wait(&permit)
#define leave() sem_post(&permit)
#define tryEnter() (sem_trywait(&permit) == 0)
#else
#define tryEnter() (pthread_mutex_trylock(&mutex) == 0)
#endif

static void poller(void) {
  for (int seen = 0; !seen;) {
    enter();
    seen = flag;
    leave();
  }
}

static void prober(void) {
  wasBusy = !tryEnter();
  if (wasBusy) enter();
  flag = 1;
  leave();
}

int main(void) {
#ifdef SEMAPHORE
  sem_init(&permit, 0, 1);
#endif
  TOGETHER(poller, prober);
  assert(!wasBusy);
}
