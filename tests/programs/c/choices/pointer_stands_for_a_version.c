// expect: assertion
// The allocator may give the new settings the address of the old ones, so the reader misses the
// change.
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
static int* settings;
static void* update(void* arg) {
  pthread_mutex_lock(&m);
  free(settings);
  settings = malloc(sizeof *settings);
  *settings = 2;
  pthread_mutex_unlock(&m);
  return arg;
}
int main(void) {
  settings = malloc(sizeof *settings);
  *settings = 1;
  pthread_t t;
  pthread_create(&t, NULL, update, NULL);
  pthread_mutex_lock(&m);
  uintptr_t seen = (uintptr_t)settings;
  int cached = *settings;
  pthread_mutex_unlock(&m);
  pthread_mutex_lock(&m);
  if ((uintptr_t)settings != seen) cached = *settings;
  assert(cached == *settings);
  pthread_mutex_unlock(&m);
  pthread_join(t, NULL);
  free(settings);
  return 0;
}
