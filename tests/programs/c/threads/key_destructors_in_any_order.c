// expect: use-after-free
// args: -DSECOND=useLog
// expect: ok
// args: -DSECOND=free
// executions: 1
// Either destructor may run first. The order is not explored when both only free.
#include "../support.h"

static pthread_key_t logKey, sessionKey;

void useLog(void* session) { ++**(int**)session; }

static void worker(void) {
  int** session = malloc(sizeof *session);
  pthread_setspecific(sessionKey, session);
  pthread_setspecific(logKey, *session = calloc(1, sizeof(int)));
}

int main(void) {
  pthread_key_create(&logKey, free);
  pthread_key_create(&sessionKey, SECOND);
  TOGETHER(worker);
}
