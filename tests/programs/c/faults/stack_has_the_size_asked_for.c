// expect: crash
// args: -DKIB=64 -DFRAME=100000 -DDEPTH=0
// says: stack has 64 KiB
// expect: ok
// args: -DKIB=64 -DFRAME=100000 -DDEPTH=0 --allow stack-size
// expect: crash
// args: -DKIB=64 -DFRAME=1024 -DDEPTH=70
// expect: ok
// args: -DKIB=64 -DFRAME=1024 -DDEPTH=50
// expect: crash
// args: -DKIB=256 -DDEPTH=12000
// expect: ok
// args: -DKIB=256 -DDEPTH=7000
// expect: ok
// args: -DKIB=65536 -DDEPTH=1000000
// expect: ok
// args: -DKIB=65536 -DFRAME=10000000 -DDEPTH=0
// Both locals and calls count, at their native sizes.
#include "../support.h"

static long descend(long left) {
#ifdef FRAME
  char frame[FRAME];
  snprintf(frame, sizeof frame, "%ld", left);
#endif
  return left == 0 ? 0 : 1 + descend(left - 1);
}

static void worker(void) { assert(descend(DEPTH) == DEPTH); }

int main(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, KIB << 10);
  pthread_t thread;
  pthread_create(&thread, &attributes, runTask, worker);
  join(thread);
}
