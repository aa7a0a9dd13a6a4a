// expect: assertion
// args: --sample 50
// A random run must get past all the waits, although each could be cut for a spurious wake-up.
#include "../support.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int turn;

static void play(int side) {
  for (int round = 0; round < 50; round++) {
    pthread_mutex_lock(&mutex);
    while (turn % 2 != side) pthread_cond_wait(&changed, &mutex);
    turn++;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&mutex);
  }
}

static void even(void) { play(0); }
static void odd(void) { play(1); }

int main(void) {
  TOGETHER(even, odd);
  assert(turn != 100);
}
