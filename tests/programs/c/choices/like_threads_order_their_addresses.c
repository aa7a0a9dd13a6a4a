// expect: assertion
// Sorted insertion loses a node when the newcomer has the lower address, and either thread can come
// second.
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

struct node {
  struct node* next;
};
static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
static struct node* head;
static void* enrol(void* arg) {
  struct node* n = calloc(1, sizeof *n);
  pthread_mutex_lock(&m);
  if (head == NULL || (uintptr_t)n < (uintptr_t)head)
    head = n;
  else
    head->next = n;
  pthread_mutex_unlock(&m);
  return arg;
}
int main(void) {
  pthread_t t[2];
  for (int i = 0; i < 2; i++) pthread_create(&t[i], NULL, enrol, NULL);
  for (int i = 0; i < 2; i++) pthread_join(t[i], NULL);
  assert(head->next != NULL);
  return 0;
}
