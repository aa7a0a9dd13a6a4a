// N threads each draw a ticket: N! executions. The macros add what happens in few of them, and so
// is seen by one worker or shard alone, and late.
#include <assert.h>
#include <heddle/heddle.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

static atomic_int next_ticket, flag;
static intptr_t holder[N];
static union {
  _Atomic uint64_t whole;
  _Atomic uint32_t halves[2];
} word;

static void* draw(void* arg) {
  holder[atomic_fetch_add_explicit(&next_ticket, 1, memory_order_relaxed)] = (intptr_t)arg;
  return NULL;
}

static void* store_word(void* arg) {
  atomic_store(&word.whole, 1);
  return arg;
}

static int begins_with(int first, int second, int third) {
  return holder[0] == first && holder[1] == second && holder[2] == third;
}

int main(void) {
  pthread_t threads[N];
  for (intptr_t i = 0; i < N; i++) pthread_create(&threads[i], NULL, draw, (void*)i);
  for (int i = 0; i < N; i++) pthread_join(threads[i], NULL);

#ifdef NOTES
  if (begins_with(3, 1, 4)) heddle_reachable("one order");
  if (begins_with(5, 2, 0)) heddle_reachable("another order");
  int expected = 1;
  if (begins_with(2, 5, 1)) atomic_compare_exchange_weak(&flag, &expected, 2);
#endif
#ifdef MISSED
  if (begins_with(1, 1, 1)) heddle_reachable("no order");
#endif
#ifdef BUGS
  assert(!begins_with(4, 2, 5));
  assert(!begins_with(2, 4, 1));
#endif
#ifdef LOOP
  for (int i = 0; i < 5 && begins_with(4, 0, 3); i++) flag++;
#endif
#ifdef REFINEMENT
  // A load of half a word makes the search start again.
  if (begins_with(4, 2, 5) && holder[3] == 0 && holder[4] == 3 && holder[5] == 1) {
    pthread_create(&threads[0], NULL, store_word, NULL);
    atomic_load(&word.halves[0]);
    pthread_join(threads[0], NULL);
  }
#endif
}
