// expect: assertion
// says: gave up
#include "../support.h"

static atomic_bool ready;

static void waiter(void) {
  time_t deadline = time(NULL) + 2;
  while (!ready) {
    if (time(NULL) > deadline) assert(!"gave up");
    sleep(1);
  }
}

static void setter(void) { ready = true; }

int main(void) { TOGETHER(setter, waiter); }
