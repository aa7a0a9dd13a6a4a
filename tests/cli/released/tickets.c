// Five threads each draw a ticket: 120 executions.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum { kThreads = 5 };
static atomic_int next_ticket;
static intptr_t holder[kThreads];

static void* draw(void* arg) {
  holder[atomic_fetch_add_explicit(&next_ticket, 1, memory_order_relaxed)] = (intptr_t)arg;
  return NULL;
}

int main(void) {
  pthread_t threads[kThreads];
  for (intptr_t i = 0; i < kThreads; i++) pthread_create(&threads[i], NULL, draw, (void*)i);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
}
