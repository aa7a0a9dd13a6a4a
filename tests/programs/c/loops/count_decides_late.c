// expect: assertion
// args: -DLIMIT=10 -DLATE=5
// expect: assertion
// args: -DLIMIT=20000000 -DLATE=19999999
// expect: ok
// args: -DLIMIT=20000000 -DLATE=20000000
// The flag may be seen in any round, however many before it saw nothing new.
#include "../support.h"

static atomic_int flag;

static void waiter(void) {
  for (int i = 0; i < LIMIT; i++) {
    const int seen = flag;
    if (i >= LATE) assert(!seen);
    if (seen) break;
    sched_yield();
  }
}

static void setter(void) { flag = 1; }

int main(void) { TOGETHER(waiter, setter); }
