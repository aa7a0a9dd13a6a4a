// expect: ok
// args: --no-spurious-wakeups
// expect: assertion
#include "futex.h"

int main(void) {
  atomic_int word = 1;
  assert(futexWait(&word, 0, NULL) == -1 && errno == EAGAIN);
  assert(futexWait(&word, 1, &(struct timespec){.tv_sec = 5}) == -1 && errno == ETIMEDOUT);
  assert(futexWake(&word, 1) == 0);
}
