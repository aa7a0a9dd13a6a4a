// Message passing without an acquire: the reader can see the flag and miss the data.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int data, ready;

static void* writer(void* arg) {
  atomic_store_explicit(&data, LETTER, memory_order_relaxed);
  atomic_store_explicit(&ready, 1, memory_order_release);
  return arg;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, writer, NULL);
  if (atomic_load_explicit(&ready, memory_order_relaxed)) {
    assert(atomic_load_explicit(&data, memory_order_relaxed) == LETTER);
  }
  pthread_join(thread, NULL);
}
