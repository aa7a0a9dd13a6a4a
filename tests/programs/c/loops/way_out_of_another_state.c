// expect: incomplete
// says: no way out was found
// A pulse ends the wait only if the mode was seen first. That excuses no hang without it.
#include "../support.h"

static atomic_int pulse, mode, stop;

static void pulser(void) {
  mode = 1;
  while (!stop) {
    pulse = 1;
    pulse = 0;
  }
}

static void waiter(void) {
  const int seen = mode;
  while (!(pulse == 1 && seen)) {
  }
  stop = 1;
}

int main(void) { TOGETHER(pulser, waiter); }
