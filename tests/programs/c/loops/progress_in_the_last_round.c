// expect: assertion
// Idle rounds must use up just so many tries that the news comes in the last one.
#include "../support.h"

static atomic_int stage;

static void waiter(void) {
  int previous = 0;
  for (int tries = 0; tries < 1000; tries++) {
    if (previous == 1) return;
    previous = stage;
    sched_yield();
  }
  assert(previous == 0);
}

static void stepper(void) { stage = 1; }

int main(void) { TOGETHER(waiter, stepper); }
