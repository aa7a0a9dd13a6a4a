// expect: ok
// args: -DAWAITED=1
// expect: livelock
// args: -DAWAITED=2
// expect: ok
// args: -DAWAITED=2 '-DGIVES_UP=heddle_choose(2)'
// expect: livelock
// args: -DAWAITED=2 '-DGIVES_UP=heddle_choose(2) > 1'
// The waiter could miss every pulse, but that is a livelock only if it could never get out.
#include "../support.h"

#include <heddle/heddle.h>

#ifndef GIVES_UP
#define GIVES_UP false
#endif

static atomic_int pulse, seen;

static void pulser(void) {
  while (!seen) {
    pulse = 1;
    pulse = 0;
  }
}

static void waiter(void) {
  while (pulse != AWAITED && !(GIVES_UP)) {
  }
  seen = 1;
}

int main(void) { TOGETHER(pulser, waiter); }
