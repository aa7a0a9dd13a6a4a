// expect: assertion
// args: -DCOUNTER=long '-DCLAIM=spins != 123456789'
// expect: assertion
// args: -DCOUNTER=int '-DCLAIM=spins % 1000 != 999'
// expect: ok
// args: -DCOUNTER=int '-DCLAIM=spins >= 0'
// expect: assertion
// args: -DCOUNTER=int8_t '-DCLAIM=spins >= 0'
// expect: ok
// args: -DCOUNTER=unsigned '-DCLAIM=spins < 10 || spins > 5'
// A count is followed to each value at which a decision changes. A narrow one wraps round.
#include "../support.h"

static atomic_int ready;

static void waiter(void) {
  COUNTER spins = 0;
  while (!ready) spins++;
  assert(CLAIM);
}

static void setter(void) { ready = 1; }

int main(void) { TOGETHER(waiter, setter); }
