// expect: ok
// says: time passes in sleeps
// omits: address
#include "../support.h"

static void worker(void) { assert(time(NULL) > 0); }

int main(void) {
  join(start(worker));
  join(start(worker));
}
