// expect: ok
// omits: this loop
#include "../support.h"

#include <sched.h>

static atomic_int ready;

static void waiter(void) {
  for (unsigned spins = 1; !ready; spins++) {
    if (spins % 1000000 == 0) puts("still waiting");
    sched_yield();
  }
}

static void setter(void) { ready = 1; }

int main(void) { TOGETHER(waiter, setter); }
