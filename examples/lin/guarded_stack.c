// A lock keeps each node from being freed while its link is read, so nothing is used after free.
// The node can still be freed, and its address pushed again, before the compare-exchange.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct node {
  int id;
  struct node* below;
};

typedef struct {
  _Atomic(struct node*) top;
  pthread_rwlock_t reading;
} Stack;

Stack* init(void) {
  Stack* stack = calloc(1, sizeof *stack);
  pthread_rwlock_init(&stack->reading, NULL);
  return stack;
}

void insert(Stack* stack, int id) {
  struct node* node = malloc(sizeof *node);
  node->id = id;
  node->below = stack->top;
  while (!atomic_compare_exchange_strong(&stack->top, &node->below, node)) {
  }
}

int delete(Stack* stack) {
  for (;;) {
    pthread_rwlock_rdlock(&stack->reading);
    struct node* seen = stack->top;
    const struct node copy = seen != NULL ? *seen : (struct node){.id = -1};
    pthread_rwlock_unlock(&stack->reading);
    if (seen == NULL) return -1;
    if (!atomic_compare_exchange_strong(&stack->top, &seen, copy.below)) continue;
    pthread_rwlock_wrlock(&stack->reading);
    free(seen);
    pthread_rwlock_unlock(&stack->reading);
    return copy.id;
  }
}

int dump_structure(Stack* stack, int* ids) {
  int count = 0;
  for (const struct node* node = stack->top; node != NULL; node = node->below, count++)
    ids[node->id] = 1;
  return count;
}
