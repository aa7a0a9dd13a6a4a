// expect: ok
// A round under a hand-made lock stores to it, and leaves it as it was.
#include "../support.h"

static atomic_flag held = ATOMIC_FLAG_INIT;
static int items;

static void lock(void) {
  while (atomic_flag_test_and_set_explicit(&held, ACQUIRE)) {
  }
}

static void unlock(void) { atomic_flag_clear_explicit(&held, RELEASE); }

static bool tryTake(void) {
  lock();
  bool found = items > 0;
  if (found) items--;
  unlock();
  return found;
}

static void consumer(void) {
  while (!tryTake()) {
  }
}

static void producer(void) {
  lock();
  items++;
  unlock();
}

int main(void) { TOGETHER(consumer, producer); }
