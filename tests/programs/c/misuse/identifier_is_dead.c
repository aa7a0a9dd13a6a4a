// expect: ok
// args: -DCASE=correct
// expect: assertion
// args: -DCASE=afterJoin
// says: `pthread_setname_np` is given a thread that has ended
// says: --allow thread-misuse
// expect: ok
// args: -DCASE=afterJoin --allow thread-misuse
// expect: assertion
// args: -DCASE=afterDetach
// says: may by then have ended
// expect: assertion
// args: -DCASE=duringJoin
// says: `pthread_kill`
// expect: assertion
// args: -DCASE=joinOfEndlessThread
// says: a join of a detached
#include "../support.h"

#include <semaphore.h>
#include <signal.h>

static pthread_t thread;
static sem_t mayEnd;

static void idle(void) {}
static void waiter(void) { sem_wait(&mayEnd); }
static void probe(void) { pthread_kill(thread, 0); }
static void joiner(void) { join(thread); }

// An identifier lives until its thread is detached, and then for as long as that cannot end.
void correct(void) {
  thread = start(idle);
  probe();
  pthread_detach(thread);
  thread = start(waiter);
  pthread_detach(thread);
  probe();
  sem_post(&mayEnd);
}

void afterJoin(void) {
  join(thread = start(idle));
  pthread_setname_np(thread, "late");
}

void afterDetach(void) {
  pthread_detach(thread = start(idle));
  probe();
}

void duringJoin(void) {
  thread = start(idle);
  TOGETHER(probe, joiner);
}

void joinOfEndlessThread(void) {
  pthread_detach(thread = start(waiter));
  joiner();
}

int main(void) {
  sem_init(&mayEnd, 0, 0);
  CASE();
}
