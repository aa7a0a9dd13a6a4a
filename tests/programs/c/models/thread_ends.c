// expect: ok
// The order of cleanup handlers, key destructors and exit handlers once main has left.
#define _GNU_SOURCE
#include "../../outcome.h"
#include "../support.h"

static pthread_key_t keys[3], plain;
static pthread_t first;

static void noteNumber(void* number) { note((long)number); }

static void destroy(void* number) {
  noteNumber(number);
  note(pthread_getspecific(plain) != NULL);
}

static void leave(void) {
  pthread_cleanup_push(noteNumber, (void*)10);
  pthread_exit(NULL);
  pthread_cleanup_pop(0);
}

static void worker(void) {
  join(first);
  pthread_setspecific(plain, &plain);
  for (long i = 3; i > 0; i--) pthread_setspecific(keys[i - 1], (void*)i);
  pthread_cleanup_push(noteNumber, (void*)11);
  leave();
  pthread_cleanup_pop(0);
}

int main(void) {
  pthread_key_create(&keys[1], destroy);
  pthread_key_create(&plain, NULL);
  pthread_key_create(&keys[0], destroy);
  pthread_key_create(&keys[2], destroy);
  atexit(outcome);
  first = pthread_self();
  pthread_detach(start(worker));
  leave();
}
