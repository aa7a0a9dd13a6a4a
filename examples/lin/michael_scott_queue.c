// Michael and Scott's queue, as an adapter:
//   heddle lin examples/lin/michael_scott_queue.c --spec queue
// Each of these macros seeds a bug:
//   -DABA           a dequeue frees the old head, which another may still read or be given
//   -DWEAK_ORDER    a dequeue does not acquire the next node
//   -DLOST_UPDATE   an enqueue stores its link, where it should compare and exchange
//   -DWRONG_RESULT  a dequeue that loses to another says that the queue is empty
#include <stdatomic.h>
#include <stdlib.h>

#ifdef WEAK_ORDER
#define FOLLOW memory_order_relaxed
#else
#define FOLLOW memory_order_acquire
#endif

struct node {
  atomic_int id;
  _Atomic(struct node*) next;
};

struct queue {
  _Atomic(struct node*) head, tail;
};

static int replace(_Atomic(struct node*)* place, struct node* old, struct node* node) {
  return atomic_compare_exchange_strong_explicit(place, &old, node, memory_order_release,
                                                 memory_order_relaxed);
}

struct queue* init(void) {
  struct queue* queue = malloc(sizeof *queue);
  queue->head = queue->tail = calloc(1, sizeof(struct node));
  return queue;
}

void insert(struct queue* queue, int id) {
  struct node* node = malloc(sizeof *node);
  atomic_store_explicit(&node->id, id, memory_order_relaxed);
  atomic_store_explicit(&node->next, NULL, memory_order_relaxed);
  for (;;) {
    struct node* tail = atomic_load_explicit(&queue->tail, memory_order_acquire);
    struct node* next = atomic_load_explicit(&tail->next, memory_order_acquire);
    if (next) {
      replace(&queue->tail, tail, next);
      continue;
    }
#ifdef LOST_UPDATE
    atomic_store_explicit(&tail->next, node, memory_order_release);
#else
    if (!replace(&tail->next, NULL, node)) continue;
#endif
    replace(&queue->tail, tail, node);
    return;
  }
}

// No node is freed, so the head may pass the tail.
int delete(struct queue* queue) {
  for (;;) {
    struct node* head = atomic_load_explicit(&queue->head, memory_order_acquire);
    struct node* next = atomic_load_explicit(&head->next, FOLLOW);
    if (!next) return -1;
    int id = atomic_load_explicit(&next->id, memory_order_relaxed);
    if (replace(&queue->head, head, next)) {
#ifdef ABA
      free(head);
#endif
      return id;
    }
#ifdef WRONG_RESULT
    return -1;
#endif
  }
}

int dump_structure(struct queue* queue, int* ids) {
  int count = 0;
  for (struct node* node = queue->head; (node = node->next); count++) ids[node->id] = 1;
  return count;
}
