// expect: assertion
// args: '-DPAUSE=usleep(rand_r(&seed) % 9)' '-DCLAIM=seed != third'
// expect: ok
// args: '-DPAUSE=usleep(rand_r(&seed) % 9)' -DCLAIM=true
// expect: assertion
// args: '-DPAUSE=assert((n - 5) % 4 != 3)' -DCLAIM=true
// expect: crash
// args: '-DPAUSE=usleep((INT_MIN + 3 - n) / -1 % 10)' -DCLAIM=true
// What looks like a pause may move a generator that is used later, or fail in a late round.
#include "../support.h"

#include <limits.h>

static atomic_int ready;

static void waiter(void) {
  unsigned seed = 1, third = 1;
  for (int i = 0; i < 3; i++) rand_r(&third);
  for (int n = 0; !ready; n++) PAUSE;
  assert(CLAIM);
}

static void setter(void) { ready = 1; }

int main(void) { TOGETHER(setter, waiter); }
