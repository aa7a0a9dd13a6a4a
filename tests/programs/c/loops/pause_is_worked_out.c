// expect: ok
// args: '-DNEXT=window < 1000 ? window * 2 : window'
// expect: ok
// args: '-DNEXT=window'
// expect: crash
// args: '-DNEXT=window * 2'
// A random pause is no part of the state, but its arithmetic may still divide by zero.
#include "../support.h"

static atomic_int ready;

static void waiter(void) {
  for (unsigned window = 1; !ready; window = NEXT) usleep(rand() % window);
}

static void setter(void) { ready = 1; }

int main(void) { TOGETHER(waiter, setter); }
