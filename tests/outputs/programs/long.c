// Three threads hand a token round, and one leaves a note that nothing orders.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#ifndef TURNS
#define TURNS 1002
#endif

enum { kThreads = 3 };

static atomic_int turn, done;
static int note;

static void* play(void* first) {
  for (int mine = (intptr_t)first; mine < TURNS; mine += kThreads) {
    while (atomic_load_explicit(&turn, memory_order_acquire) != mine) {
    }
    atomic_store_explicit(&turn, mine + 1, memory_order_release);
  }
  if ((intptr_t)first == kThreads - 1) {
    note = 1;
    atomic_store_explicit(&done, 1, memory_order_relaxed);
  }
  return 0;
}

int main(void) {
  pthread_t players[kThreads];
  for (intptr_t i = 0; i < kThreads; i++) pthread_create(&players[i], 0, play, (void*)i);
  while (!atomic_load_explicit(&done, memory_order_relaxed)) {
  }
  return note - 1;
}
