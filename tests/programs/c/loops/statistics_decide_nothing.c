// expect: ok
// args: '-DCOUNTER=long'
// expect: ok
// args: '-DCOUNTER=static long'
// expect: ok
// args: '-DCOUNTER=static atomic_long'
// expect: livelock
// args: '-DCOUNTER=static atomic_long' -DFINAL=0
// expect: assertion
// args: '-DCOUNTER=static atomic_long' -DMOST=9
#include "../support.h"

#ifndef FINAL
#define FINAL 1
#endif

static atomic_int ready;

static void waiter(void) {
  COUNTER spins = 0;
  while (!ready) spins++;
  printf("%ld spins\n", spins);
#ifdef MOST
  assert(spins <= MOST);
#endif
}

static void setter(void) { ready = FINAL; }

int main(void) { TOGETHER(waiter, setter); }
