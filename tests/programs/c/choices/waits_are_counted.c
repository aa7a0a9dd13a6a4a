// expect: ok
// omits: this loop
// expect: assertion
// args: -DPATIENCE=3
// expect: assertion
// args: -DPATIENCE=500
// One signal ends the wait, but any number of spurious wake-ups may come before it.
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready, wake_ups;

static void* produce(void* unused) {
  pthread_mutex_lock(&mutex);
  ready = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&mutex);
  return unused;
}

int main(void) {
  pthread_t producer;
  pthread_create(&producer, NULL, produce, NULL);
  pthread_mutex_lock(&mutex);
  while (!ready) {
    pthread_cond_wait(&changed, &mutex);
    wake_ups++;
#ifdef PATIENCE
    if (wake_ups == PATIENCE) break;
#endif
  }
  assert(ready);
  pthread_mutex_unlock(&mutex);
  pthread_join(producer, NULL);
}
