// Of a compare-exchange's two orders, only the one for failure is too weak.
#include <pthread.h>

static int config;
static int claimed;

static void *configure(void *arg) {
  config = 8;
  __atomic_store_n(&claimed, 1, __ATOMIC_RELEASE);
  return arg;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, configure, NULL);
  int seen = 0, copy = 0;
  if (!__atomic_compare_exchange_n(&claimed, &seen, 2, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
    copy = config;
  pthread_join(thread, NULL);
  return copy % 8;
}
