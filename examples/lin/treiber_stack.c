// Treiber's stack, as an adapter:
//   heddle lin examples/lin/treiber_stack.c --spec stack --ops 3
// Each of these macros seeds a bug:
//   -DABA           a pop frees its node, which another may still read or a push may get
//   -DWEAK_ORDER    a push does not release its node
//   -DLOST_UPDATE   a push stores the new top, where it should compare and exchange
//   -DWRONG_RESULT  a pop gives the id of the new top
#include <stdatomic.h>
#include <stdlib.h>

#ifdef WEAK_ORDER
#define PUBLISH memory_order_relaxed
#else
#define PUBLISH memory_order_release
#endif

struct node {
  atomic_int id;
  _Atomic(struct node*) next;
};

struct stack {
  _Atomic(struct node*) top;
};

struct stack* init(void) { return calloc(1, sizeof(struct stack)); }

void insert(struct stack* stack, int id) {
  struct node* node = malloc(sizeof *node);
  atomic_store_explicit(&node->id, id, memory_order_relaxed);
  struct node* top = atomic_load_explicit(&stack->top, memory_order_relaxed);
#ifdef LOST_UPDATE
  atomic_store_explicit(&node->next, top, memory_order_relaxed);
  atomic_store_explicit(&stack->top, node, PUBLISH);
#else
  do atomic_store_explicit(&node->next, top, memory_order_relaxed);
  while (!atomic_compare_exchange_strong_explicit(&stack->top, &top, node, PUBLISH,
                                                  memory_order_relaxed));
#endif
}

int delete(struct stack* stack) {
  for (;;) {
    struct node* top = atomic_load_explicit(&stack->top, memory_order_acquire);
    if (!top) return -1;
    int id = atomic_load_explicit(&top->id, memory_order_relaxed);
    struct node* next = atomic_load_explicit(&top->next, memory_order_relaxed);
    if (atomic_compare_exchange_weak_explicit(&stack->top, &top, next, memory_order_relaxed,
                                              memory_order_relaxed)) {
#ifdef ABA
      free(top);
#endif
#ifdef WRONG_RESULT
      if (next) return next->id;
#endif
      return id;
    }
  }
}

int dump_structure(struct stack* stack, int* ids) {
  int count = 0;
  for (int id; (id = delete(stack)) >= 0; count++) ids[id] = 1;
  return count;
}
