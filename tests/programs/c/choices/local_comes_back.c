// expect: assertion
// Each call's request lies at the same place on the stack, so the second is taken for the first.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static _Atomic(int*) latest;

static int is_new_request(void) {
  int request = 0;
  return atomic_exchange(&latest, &request) != &request;
}

static void* ask_twice(void* unused) {
  assert(is_new_request());
  assert(is_new_request());
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, ask_twice, NULL);
  pthread_join(thread, NULL);
}
