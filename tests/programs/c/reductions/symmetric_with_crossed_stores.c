// Each thread is first at one word and last at the other only if its stores pass each other.
// Symmetry reduction is not known to keep such executions, so the search does without it.
// expect: assertion
// expect: ok
// args: --model tso
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int next, words[2];

static void* cross(void* unused) {
  const int side = atomic_fetch_add_explicit(&next, 1, memory_order_relaxed);
  atomic_store_explicit(&words[side], 1, memory_order_relaxed);
  atomic_store_explicit(&words[1 - side], 2, memory_order_relaxed);
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, cross, NULL);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  assert(words[0] + words[1] > 2);
}
