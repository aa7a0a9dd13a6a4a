// options: --unroll 3
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ticks;

static void* tick(void* arg) {
  while (atomic_fetch_add(&ticks, 1) >= 0) continue;
  return arg;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, tick, NULL);
  pthread_join(thread, NULL);
}
