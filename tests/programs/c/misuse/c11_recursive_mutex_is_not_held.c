// Unlike POSIX, C leaves it undefined to release a recursive mutex that the thread does not hold.
// expect: assertion
// says: an unlock of a mutex that this thread does not hold
// expect: assertion
// args: -DWAIT
// says: an unlock of a mutex that this thread does not hold
// expect: ok
// args: --allow lock-misuse
#include <assert.h>
#include <threads.h>

int main(void) {
  mtx_t mutex;
  mtx_init(&mutex, mtx_plain | mtx_recursive);
#ifdef WAIT
  cnd_t condition;
  cnd_init(&condition);
  assert(cnd_wait(&condition, &mutex) == thrd_error);
#else
  assert(mtx_unlock(&mutex) == thrd_error);
#endif
}
