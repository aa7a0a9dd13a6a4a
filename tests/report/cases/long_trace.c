// Too many threads and steps to show them all.
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 12 };
static atomic_int progress[THREADS];
static int winner;

static void* work(void* arg) {
  long self = (long)arg;
  for (int i = 1; i <= 20; i++) atomic_store(&progress[self], i);
  if (self == 2 || self == 9) winner = self;
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void*)i);
  for (long i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}
