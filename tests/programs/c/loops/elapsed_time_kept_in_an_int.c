// expect: ok
// An elapsed time that wraps round in 32 bits is no livelock.
#include "../support.h"

static atomic_int never;

static int microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int)(now.tv_sec * 1000000 + now.tv_nsec / 1000);
}

static void waiter(void) {
  const unsigned begin = microseconds();
  while (!never && (int)(microseconds() - begin) < 5000) usleep(100);
}

int main(void) { TOGETHER(waiter); }
