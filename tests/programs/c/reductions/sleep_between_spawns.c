// Only the second thread starts after the sleep, so the two are not symmetric.
// expect: assertion
#include <assert.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>
static time_t start;
static void* work(void* a) {
  assert(time(0) - start < 5);
  return 0;
}
int main(void) {
  pthread_t a, b;
  start = time(0);
  pthread_create(&a, 0, work, 0);
  sleep(10);
  pthread_create(&b, 0, work, 0);
  pthread_join(a, 0);
  pthread_join(b, 0);
}
