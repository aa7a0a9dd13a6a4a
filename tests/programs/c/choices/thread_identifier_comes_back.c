// expect: assertion
// expect: ok
// args: --no-reuse-addresses
// glibc gives a new thread the identifier of a joined one, so the stale owner matches.
#include <assert.h>
#include <pthread.h>

static pthread_t owner;
static int has_owner;

static void* claim(void* unused) {
  assert(!has_owner || !pthread_equal(owner, pthread_self()));
  owner = pthread_self();
  has_owner = 1;
  return unused;
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, claim, NULL);
    pthread_join(thread, NULL);
  }
}
