// expect: ok
// executions: 1
// expect: assertion
// args: -DRELIES_ON_SIGNAL
// says: wake spuriously
// expect: ok
// args: -DRELIES_ON_SIGNAL --no-spurious-wakeups
// says: --no-spurious-wakeups
// The waiter tests its predicate, and cannot arrive late, since it starts the producer under the
// lock. Only a spurious wake-up lets it go on between the producer's two sections.
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready, finished;

static void* produce(void* unused) {
  pthread_mutex_lock(&mutex);
  ready = 1;
#ifdef RELIES_ON_SIGNAL
  pthread_mutex_unlock(&mutex);
  pthread_mutex_lock(&mutex);
#endif
  finished = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&mutex);
  return unused;
}

int main(void) {
  pthread_t producer;
  pthread_mutex_lock(&mutex);
  pthread_create(&producer, NULL, produce, NULL);
  while (!ready) pthread_cond_wait(&changed, &mutex);
  assert(finished);
  pthread_mutex_unlock(&mutex);
  pthread_join(producer, NULL);
}
