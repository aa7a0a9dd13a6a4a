// expect: assertion
// expect: ok
// args: -DIN_MAIN
// omits: random
// One combination of picks in 64 fails. The first thread alone gets glibc's fixed sequence.
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void* roll(void* unused) {
  const int first = rand() % 4, second = rand() % 4, third = rand() & 3;
  assert(first != 1 || second != 0 || third != 2);
  return unused;
}

int main(void) {
#ifdef IN_MAIN
  roll(NULL);
#else
  pthread_t thread;
  pthread_create(&thread, NULL, roll, NULL);
  pthread_join(thread, NULL);
#endif
}
