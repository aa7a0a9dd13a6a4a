// expect: assertion
// args: --model sc
// The second lock is found busy in one round, and the first in the next.
#include "../support.h"

static pthread_mutex_t locks[2];
static atomic_int stop;
static int failures;

static void poller(void) {
  while (!stop) {
    for (int i = 0; i < 2; i++) {
      pthread_mutex_lock(&locks[i]);
      pthread_mutex_unlock(&locks[i]);
    }
  }
}

static void prober(void) {
  for (int i = 1; i >= 0; i--)
    failures += pthread_mutex_trylock(&locks[i]) || pthread_mutex_unlock(&locks[i]);
  stop = 1;
}

int main(void) {
  TOGETHER(poller, prober);
  assert(failures < 2);
}
