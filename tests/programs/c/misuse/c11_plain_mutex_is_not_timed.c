// C defines a timed lock only for a mutex that was made with mtx_timed.
// expect: assertion
// args: -DTYPE=mtx_plain
// says: a timed lock of a mutex made without mtx_timed
// expect: assertion
// args: -DTYPE=mtx_recursive
// says: a timed lock of a mutex made without mtx_timed
// expect: ok
// args: -DTYPE=mtx_plain --allow lock-misuse
// expect: ok
#include <assert.h>
#include <threads.h>

#ifndef TYPE
#define TYPE mtx_timed
#endif

int main(void) {
  mtx_t mutex;
  mtx_init(&mutex, TYPE);
  const struct timespec deadline = {0, 0};
  assert(mtx_timedlock(&mutex, &deadline) == thrd_success);
  mtx_unlock(&mutex);
}
