// expect: assertion
// args: -DANNOUNCES
// expect: assertion
// args: -DSAMPLES
// expect: assertion
// args: -DTESTS_AFTERWARDS
// expect: ok
// args: -DANNOUNCES --no-spurious-wakeups
// In each form, a waiter that took the lock later would not do what one does that wakes spuriously.
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int is_waiting, generation, finished;

static void* wait_for_it(void* unused) {
  pthread_mutex_lock(&mutex);
#if defined ANNOUNCES
  is_waiting = 1;
  while (generation == 0 && !finished) pthread_cond_wait(&changed, &mutex);
#elif defined SAMPLES
  const int seen = generation;
  while (generation == seen && !finished) pthread_cond_wait(&changed, &mutex);
#else
  if (!finished) {
    do pthread_cond_wait(&changed, &mutex);
    while (generation == 0);
  }
#endif
  assert(finished);
  pthread_mutex_unlock(&mutex);
  return unused;
}

int main(void) {
  pthread_t waiter;
  pthread_create(&waiter, NULL, wait_for_it, NULL);
  pthread_mutex_lock(&mutex);
#ifdef ANNOUNCES
  generation = is_waiting;
#else
  generation = 1;
#endif
  pthread_mutex_unlock(&mutex);

  pthread_mutex_lock(&mutex);
  finished = 1;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
  pthread_join(waiter, NULL);
}
