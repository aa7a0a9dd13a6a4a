// expect: deadlock
// args: -DFIRST=forward -DSECOND=backward
// says: --allow lock-cycle-at-exit
// expect: ok
// args: -DFIRST=forward -DSECOND=backward --allow lock-cycle-at-exit
// expect: deadlock
// args: -DFIRST=relock -DSECOND=relock
// expect: deadlock
// args: -DFIRST=readThenLock -DSECOND=lockThenWrite
// expect: deadlock
// args: -DFIRST=joinUnderLock -DSECOND=forward
// expect: ok
// args: -DFIRST=awaitWork -DSECOND=forward
// A cycle of locks is a deadlock even if main returns. To wait for work, or behind that, is none.
#include "../support.h"

static pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t work = PTHREAD_COND_INITIALIZER;

static void lockBoth(pthread_mutex_t* first, pthread_mutex_t* second) {
  pthread_mutex_lock(first);
  pthread_mutex_lock(second);
  pthread_mutex_unlock(second);
  pthread_mutex_unlock(first);
}

void forward(void) { lockBoth(&a, &b); }
void backward(void) { lockBoth(&b, &a); }
void relock(void) { lockBoth(&a, &a); }

void readThenLock(void) {
  pthread_rwlock_rdlock(&shared);
  forward();
  pthread_rwlock_unlock(&shared);
}

void lockThenWrite(void) {
  pthread_mutex_lock(&a);
  pthread_rwlock_wrlock(&shared);
  pthread_rwlock_unlock(&shared);
  pthread_mutex_unlock(&a);
}

void joinUnderLock(void) {
  pthread_mutex_lock(&b);
  TOGETHER(backward);
}

void awaitWork(void) {
  pthread_mutex_lock(&a);
  pthread_mutex_lock(&b);
  for (;;) pthread_cond_wait(&work, &b);
}

int main(void) {
  pthread_detach(start(FIRST));
  pthread_detach(start(SECOND));
}
