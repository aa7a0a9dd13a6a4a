// expect: assertion
// args: -DTRIES=4
// expect: assertion
// args: -DTRIES=1000
// expect: ok
// args: -DTRIES=3 -DFALLS_BACK
// expect: ok
// args: -DTRIES=1000 -DFALLS_BACK
// omits: this loop
// expect: ok
// args: -DTRIES=-1
// The other thread can spoil only one attempt, but all the rest may fail spuriously.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int total;

static void* add(void* unused) {
  int seen = atomic_load(&total);
  for (long tries = 0; tries != TRIES; tries++) {
    if (atomic_compare_exchange_weak(&total, &seen, seen + 1)) return unused;
  }
#ifdef FALLS_BACK
  atomic_fetch_add(&total, 1);
#endif
  return unused;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, add, NULL);
  add(NULL);
  pthread_join(other, NULL);
  assert(total == 2);
}
