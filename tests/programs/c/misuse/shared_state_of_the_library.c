// expect: ok
// args: --entry correctUses
// expect: assertion
// args: --entry keyIsDeletedDuringUse
// says: nothing orders
// expect: assertion
// args: --entry keyComesBack
// says: first != second
// expect: assertion
// args: --entry twoThreadsExit
// says: `exit` is called twice
// expect: ok
// args: --entry twoThreadsExit --allow thread-misuse
// expect: assertion
// args: --entry handlerExits
// expect: assertion
// args: --entry seedIsShared
// expect: assertion
// args: --entry textIsPrintedOntoItself
// says: overlap
// expect: assertion
// args: --entry allProcessorsAreOnline
// expect: crash
// args: --entry threadLocalsFillTheStack
// expect: assertion
// args: --entry freeLockIsTried
// expect: assertion
// args: --entry lateIdentifierComesBack
#include "../support.h"

#include <threads.h>

static pthread_key_t key;
static char text[32] = "log";
static _Thread_local char scratch[100000];
static mtx_t lock;

static void useKey(void) { pthread_setspecific(key, &key); }
static void leave(void) { exit(0); }
static void nothing(void) {}

static void repeatSequence(void) {
  srand(1);
  const int first = rand();
  srand(1);
  assert(rand() == first);
}

static void repeatUnderLock(void) {
  mtx_lock(&lock);
  repeatSequence();
  mtx_unlock(&lock);
}

void correctUses(void) {
  for (int round = 0; round < 3; round++) {
    pthread_key_create(&key, NULL);
    assert(pthread_getspecific(key) == NULL);
    useKey();
    TOGETHER(useKey);
    pthread_key_delete(key);
  }
  mtx_init(&lock, mtx_plain);
  TOGETHER(repeatUnderLock, repeatUnderLock);
  snprintf(text + 3, 8, "%.3s", text);
  snprintf(text, 4, "%s", text + 4);
  assert(sysconf(_SC_NPROCESSORS_CONF) >= sysconf(_SC_NPROCESSORS_ONLN));
  atexit(nothing);
}

void keyIsDeletedDuringUse(void) {
  pthread_key_create(&key, NULL);
  const pthread_t user = start(useKey);
  pthread_key_delete(key);
  join(user);
}

void keyComesBack(void) {
  pthread_key_t first, second;
  pthread_key_create(&first, NULL);
  pthread_key_delete(first);
  pthread_key_create(&second, NULL);
  assert(first != second);
}

void twoThreadsExit(void) {
  atexit(nothing);
  start(leave);
}

void handlerExits(void) { atexit(leave); }

void seedIsShared(void) { TOGETHER(repeatSequence, repeatSequence); }

void textIsPrintedOntoItself(void) { snprintf(text, sizeof text, "%s:%d", text, 1); }

void allProcessorsAreOnline(void) {
  assert(sysconf(_SC_NPROCESSORS_CONF) == sysconf(_SC_NPROCESSORS_ONLN));
}

static void useBothBuffers(void) {
  char local[60000];
  memset(local, 1, sizeof local);
  scratch[local[0]] = 1;
}

void threadLocalsFillTheStack(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread;
  pthread_create(&thread, &attributes, runTask, (void*)useBothBuffers);
  join(thread);
}

static void tryLock(void) {
  assert(mtx_trylock(&lock) == thrd_success);
  mtx_unlock(&lock);
}

void freeLockIsTried(void) {
  mtx_init(&lock, mtx_plain);
  TOGETHER(tryLock);
}

// The first few reuses are choices, and the rest are left to a search that always reuses.
void lateIdentifierComesBack(void) {
  pthread_t previous = pthread_self();
  int repeats = 0;
  for (int round = 0; round < 7; round++) {
    const pthread_t thread = start(nothing);
    repeats += pthread_equal(thread, previous) != 0;
    join(previous = thread);
  }
  assert(repeats < 6);
}
