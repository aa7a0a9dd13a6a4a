// expect: assertion
// args: '-DBLINK=light = on = !on' -DMOST=2
// expect: ok
// args: '-DBLINK=light = on = !on' -DMOST=3
// expect: assertion
// args: '-DBLINK=atomic_fetch_xor(&light, 1)' -DMOST=2
// The state repeats in every second round, and the watcher needs six of them.
#include "../support.h"

static atomic_int light, stop;

static void blinker(void) {
  for (int on = 0; !stop;) BLINK;
}

static void watcher(void) {
  int blinks = 0;
  for (int i = 0; i < 3; i++) blinks += light && !light;
  assert(blinks <= MOST);
  stop = 1;
}

int main(void) { TOGETHER(blinker, watcher); }
