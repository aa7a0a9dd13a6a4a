// expect: incomplete
// args: -DCOUNTER=atomic_long
// says: endless_loop_hits_a_limit.c
// expect: incomplete
// args: -DCOUNTER=long
// says: endless_loop_hits_a_limit.c
// expect: incomplete
// args: -DCOUNTER=atomic_long --unroll 5 --allow-incomplete
#include "../support.h"

COUNTER ticks;

static void tick(void) {
  while (++ticks != 0) {
  }
}

int main(void) { TOGETHER(tick); }
