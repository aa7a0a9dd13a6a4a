// expect: ok
// expect: race
// args: -DONCE
// A futex wait may return 0 although nobody has woken it.
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_uint ready;
static int payload;

static void* produce(void* unused) {
  payload = 1;
  atomic_store(&ready, 1);
  syscall(SYS_futex, &ready, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
  return unused;
}

int main(void) {
  pthread_t producer;
  pthread_create(&producer, NULL, produce, NULL);
#ifdef ONCE
  if (syscall(SYS_futex, &ready, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0) != 0) atomic_load(&ready);
#else
  while (!atomic_load(&ready)) syscall(SYS_futex, &ready, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
#endif
  payload = 2;
  pthread_join(producer, NULL);
}
