// The first join of two symmetric threads already shows the time that its thread has slept.
// expect: ok
// expect: assertion
// args: -DHIDE
#include <assert.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
static void* work(void* a) {
  sleep(5);
  return 0;
}
int main(void) {
  pthread_t a, b;
  time_t start = time(0);
  pthread_create(&a, 0, work, 0);
  pthread_create(&b, 0, work, 0);
  pthread_join(a, 0);
  time_t first = time(0) - start;
  pthread_join(b, 0);
#ifdef HIDE
  assert(first < 5);
#else
  assert(first >= 5);
#endif
}
