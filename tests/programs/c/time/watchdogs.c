// A failure that needs a stall of 5 s, and follows from nothing else, is a watchdog.
// expect: ok
// says: this watchdog does not fire
// expect: assertion
// args: -DLIMIT=4
// says: 4 s
// expect: assertion
// args: -DNEVER_SIGNALS
// says: wait gave up
// expect: assertion
// args: -DNEVER_RAISES
// says: poll gave up
// expect: assertion
// args: -DWORK=8
// says: wait gave up
// expect: assertion
// args: -DFALLS_BACK
// says: jobs == 1
#include "../waits/monitor.h"

#ifndef LIMIT
#define LIMIT 10
#endif
#ifndef WORK
#define WORK 0
#endif

static bool done;
static atomic_bool raised;
static atomic_int jobs;

static void worker(void) {
  sleep(WORK);
  jobs++;
#ifndef NEVER_SIGNALS
  enter();
  done = true;
  pthread_cond_signal(&changed);
  leave();
#endif
#ifndef NEVER_RAISES
  raised = true;
#endif
}

int main(void) {
  const time_t begin = time(NULL);
  const pthread_t thread = start(worker);
  const struct timespec deadline = {begin + LIMIT};
  int error = 0;
  enter();
  while (!done && error == 0) error = pthread_cond_timedwait(&changed, &mutex, &deadline);
#ifdef FALLS_BACK
  if (!done) jobs++;
#else
  assert(done && "the wait gave up");
#endif
  leave();
  while (!raised) {
    assert(time(NULL) < begin + 2 * LIMIT && "the poll gave up");
    usleep(1000);
  }
  join(thread);
  assert(jobs == 1);
  assert(time(NULL) - begin < 3 * LIMIT);
}
