// expect: ok
// args: -DFIRST=countUnderLock -DSECOND=countUnderLock
// executions: 2
// expect: ok
// args: -DFIRST=print -DSECOND=print
// executions: 1
// expect: race
// args: -DFIRST=countThenPrint -DSECOND=printThenCount
// expect: race
// args: -DFIRST=printUnlocked -DSECOND=print
// says: `stdout` is written
// expect: deadlock
// args: -DFIRST=joinUnderLock -DSECOND=print
// says: waits to lock `stdout`
// `flockfile` is a lock that printing takes too. Without it, printing orders nothing.
#include "../support.h"

static int lines;

void print(void) { puts("line"); }
void printUnlocked(void) { putchar_unlocked('.'); }

void countThenPrint(void) { printf("%d\n", ++lines); }

void printThenCount(void) {
  print();
  lines++;
}

void countUnderLock(void) {
  flockfile(stdout);
  countThenPrint();
  printUnlocked();
  funlockfile(stdout);
}

void joinUnderLock(void) {
  flockfile(stdout);
  TOGETHER(print);
  funlockfile(stdout);
}

int main(void) { TOGETHER(FIRST, SECOND); }
