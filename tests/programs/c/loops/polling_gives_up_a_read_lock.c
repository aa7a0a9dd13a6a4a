// expect: ok
// omits: this loop
// expect: livelock
// args: -DVALUE=false
#include "../support.h"

#ifndef VALUE
#define VALUE true
#endif
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static bool ready;

static void poller(void) {
  pthread_rwlock_rdlock(&lock);
  while (!ready) {
    pthread_rwlock_unlock(&lock);
    pthread_rwlock_rdlock(&lock);
  }
  pthread_rwlock_unlock(&lock);
}

static void setter(void) {
  pthread_rwlock_wrlock(&lock);
  ready = VALUE;
  pthread_rwlock_unlock(&lock);
}

int main(void) { TOGETHER(poller, setter); }
