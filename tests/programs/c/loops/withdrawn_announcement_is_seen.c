// expect: ok
// args: -DMOST=3
// expect: assertion
// args: -DMOST=2
// Each round takes back what it wrote. The watcher needs three of them to see three pulses.
#include "../support.h"

static atomic_int active, stop;
static int pulses;

static void poller(void) {
  while (!stop) {
    active = 1;
    active = 0;
  }
}

static void watcher(void) {
  for (int i = 0; i < 3; i++) pulses += active && !active;
  stop = 1;
}

int main(void) {
  TOGETHER(poller, watcher);
  assert(pulses <= MOST);
}
