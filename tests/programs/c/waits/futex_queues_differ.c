// expect: ok
// args: -DWAIT=FUTEX_WAIT -DWAKE=FUTEX_WAKE
// expect: deadlock
// args: -DWAIT=FUTEX_WAIT_PRIVATE -DWAKE=FUTEX_WAKE
// A shared wake does not reach a private wait.
#include "../support.h"

#include <linux/futex.h>
#include <sys/syscall.h>

static atomic_uint ready;

static void sleeper(void) {
  while (ready == 0) syscall(SYS_futex, &ready, WAIT, 0, NULL, NULL, 0);
}

static void waker(void) {
  ready = 1;
  syscall(SYS_futex, &ready, WAKE, 1, NULL, NULL, 0);
}

int main(void) { TOGETHER(sleeper, waker); }
