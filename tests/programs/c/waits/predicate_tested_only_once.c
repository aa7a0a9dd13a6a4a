// expect: assertion
// says: wake spuriously
// expect: ok
// args: --no-spurious-wakeups
// says: no wait ends spuriously
#include "monitor.h"

static bool ready;

static void waiter(void) {
  enter();
  if (!ready) await();
  assert(ready);
  leave();
}

static void announcer(void) {
  enter();
  ready = true;
  pthread_cond_signal(&changed);
  leave();
}

int main(void) { TOGETHER(waiter, announcer); }
