// expect: assertion
// args: -DSTATUS=1
// says: exits with status 1
// expect: ok
// args: -DSTATUS=1 --allow exit-status
// says: is intended (--allow exit-status)
// expect: ok
// args: -DSTATUS=256
// omits: exit status
// An update can be lost, and the test says so by its status, of which only 8 bits count.
#include "../support.h"

static atomic_int counter;

static void add(void) { counter = counter + 1; }

int main(void) {
  TOGETHER(add, add);
  return counter == 2 ? 0 : STATUS;
}
