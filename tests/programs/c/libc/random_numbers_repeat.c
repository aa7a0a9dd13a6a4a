// expect: ok
// executions: 6
// A replay that drew other numbers would store other values than the graph holds.
#include "../support.h"

#include <sys/random.h>

static atomic_long total;
static long drawn[2];

static void draw(int self) {
  int bytes;
  assert(getrandom(&bytes, sizeof bytes, 0) == sizeof bytes);
  drawn[self] = (long)rand() + bytes + arc4random();
  total += drawn[self];
}

static void left(void) { draw(0); }

static void right(void) { draw(1); }

int main(void) {
  srand(1);
  assert(rand() == 1804289383);
  pthread_t first = start(left), second = start(right);
  total += 1;
  join(first);
  join(second);
  assert(total == drawn[0] + drawn[1] + 1 && drawn[0] != drawn[1]);
}
