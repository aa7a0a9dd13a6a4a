// expect: ok
// omits: address
// The guard is held until the compare-exchange is over, so the top node cannot be freed and come
// back meanwhile.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct node {
  struct node* below;
};
static _Atomic(struct node*) top;
// Keeps a node from being freed while it is being unlinked.
static pthread_rwlock_t reading = PTHREAD_RWLOCK_INITIALIZER;

static void push(struct node* node) {
  node->below = top;
  while (!atomic_compare_exchange_strong(&top, &node->below, node)) {
  }
}

static void* pop(void* count) {
  for (;;) {
    pthread_rwlock_rdlock(&reading);
    struct node *seen = top, *below = seen ? seen->below : NULL;
    int settled = !seen || atomic_compare_exchange_strong(&top, &seen, below);
    pthread_rwlock_unlock(&reading);
    if (!settled) continue;
    if (!seen) return NULL;
    pthread_rwlock_wrlock(&reading);
    free(seen);
    pthread_rwlock_unlock(&reading);
    ++*(int*)count;
    return NULL;
  }
}

int main(void) {
  int mine = 0, theirs = 0;
  struct node* spare = malloc(sizeof *spare);
  push(malloc(sizeof(struct node)));
  pthread_t other;
  pthread_create(&other, NULL, pop, &theirs);
  pop(&mine);
  push(spare);
  push(malloc(sizeof(struct node)));
  pthread_join(other, NULL);
  while (top) pop(&mine);
  assert(mine + theirs == 3);
}
