// expect: assertion
// args: -DORDER=RELAXED
// expect: ok
// args: -DORDER=SEQ_CST
// The only read of `active` comes after the loop has ended, and may still get an old value.
#include "../support.h"

static atomic_int active, go, done;

static void poller(void) {
  while (!go) {
    atomic_store_explicit(&active, 1, RELAXED);
    atomic_store_explicit(&active, 0, RELAXED);
  }
  atomic_store_explicit(&done, 1, ORDER);
}

static void watcher(void) {
  go = 1;
  if (done) assert(!active);
}

int main(void) { TOGETHER(poller, watcher); }
