// expect: ok
// reduced: 6
// expect: ok
// args: -DRELOAD
// reduced: 6
// expect: race
// args: -DRETRY_ORDER=RELAXED
// Three pushes have six orders, however often each fails first. But a retry that reads more weakly
// than the first attempt is a behaviour of its own.
#include "../support.h"

#ifndef RETRY_ORDER
#define RETRY_ORDER ACQUIRE
#endif

struct Node {
  struct Node* next;
  int depth;
};
static _Atomic(struct Node*) top;

static void push(void) {
  (void)pthread_equal(pthread_self(), pthread_self());  // so the threads are not symmetric
  struct Node* node = calloc(1, sizeof *node);
#ifdef RELOAD
  struct Node* seen;
  do {
    node->next = seen = atomic_load(&top);
  } while (!atomic_compare_exchange_weak(&top, &seen, node));
#else
  struct Node* seen = atomic_load_explicit(&top, ACQUIRE);
  do {
    node->next = seen;
    assert(seen == NULL || seen->depth == 0);
  } while (!atomic_compare_exchange_strong_explicit(&top, &seen, node, ACQ_REL, RETRY_ORDER));
#endif
}

int main(void) { TOGETHER(push, push, push); }
