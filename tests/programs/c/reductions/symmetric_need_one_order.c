// Threads that are alike draw tickets. One order stands for all 24, until something tells them
// apart. Each broken variant fails only in an order that the first thread does not lead.
// expect: ok
// executions: 24
// reduced: 1
// expect: ok
// args: -DOWN_NUMBER
// reduced: 24
// expect: assertion
// args: -DRESULT
// expect: assertion
// args: -DSELF
// expect: race
// args: -DBETWEEN_JOINS
// expect: assertion
// args: -DJOIN_ONE
// expect: race
// args: -DBETWEEN_SPAWNS
// expect: assertion
// args: -DEVENT_BETWEEN_SPAWNS
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

static atomic_int next, done, late;
static pthread_t winner;
static int prize, consolation, tickets[4];

static void* draw(void* number) {
  const int ticket = atomic_fetch_add_explicit(&next, 1, memory_order_relaxed);
#ifdef OWN_NUMBER
  tickets[(intptr_t)number] = ticket;
#endif
#ifdef SELF
  if (ticket == 0) winner = pthread_self();
#endif
#ifdef EVENT_BETWEEN_SPAWNS
  if (ticket == 3) assert(atomic_load(&late));
#endif
  if (ticket == 0) prize = 1;
#ifdef BETWEEN_SPAWNS
  if (ticket == 3) tickets[0] = consolation;
#endif
#ifdef JOIN_ONE
  if (ticket == 0) atomic_store(&done, 1);
#endif
#ifdef RESULT
  return (void*)(intptr_t)ticket;
#endif
  return number;
}

int main(void) {
  pthread_t threads[4];
  for (intptr_t i = 0; i < 4; i++) {
#ifdef BETWEEN_SPAWNS
    if (i == 3) consolation = 1;
#endif
#ifdef EVENT_BETWEEN_SPAWNS
    if (i == 3) atomic_store(&late, 1);
#endif
    pthread_create(&threads[i], NULL, draw, (void*)i);
  }
#ifdef RESULT
  void* first;
  pthread_join(threads[0], &first);
  assert(first == NULL);
#else
  pthread_join(threads[0], NULL);
#endif
#ifdef BETWEEN_JOINS
  tickets[0] = prize;
#endif
#ifdef JOIN_ONE
  assert(atomic_load(&done));
  return 0;
#endif
  for (int i = 1; i < 4; i++) pthread_join(threads[i], NULL);
#ifdef SELF
  assert(pthread_equal(winner, threads[0]));
#endif
}
