// expect: ok
// expect: assertion
// args: -DLOOKS
// Nobody can tell how many ticks there were, unless `main` looks.
#include "../support.h"

static atomic_uint ticks;

static void ticker(void) {
  for (;;) ticks++;
}

int main(void) {
  pthread_detach(start(ticker));
#ifdef LOOKS
  assert(ticks < 20);
#endif
}
