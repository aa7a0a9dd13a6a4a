// expect: ok
// args: -DPERMITS=1
// expect: race
// args: -DPERMITS=2
// expect: livelock
// args: -DPERMITS=0
#include "../support.h"

static atomic_int permits = PERMITS;
static int users;

static void use(void) {
  while (atomic_fetch_sub(&permits, 1) <= 0) atomic_fetch_add(&permits, 1);
  users++;
  atomic_fetch_add(&permits, 1);
}

int main(void) { TOGETHER(use, use); }
