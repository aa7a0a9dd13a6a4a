// expect: ok
// args: -DBOXES=2 -DLETTER=1
// expect: ok
// args: -DBOXES=11 -DLETTER=1
// expect: livelock
// args: -DBOXES=11 -DLETTER=0
// The consumer looks at each mailbox in turn.
#include "../support.h"

static atomic_int boxes[BOXES];

static void consumer(void) {
  for (int box = 0; !boxes[box]; box = (box + 1) % BOXES) {
  }
}

static void producer(void) { boxes[1] = LETTER; }

int main(void) { TOGETHER(consumer, producer); }
