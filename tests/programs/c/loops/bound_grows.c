// expect: ok
// args: -DMOST=60
// expect: assertion
// args: -DMOST=80
// The loop outlasts the first bounds, and then ends. Its count is data, so no round is skipped.
#include "../support.h"

static atomic_int stop;
static const char* volatile next =
    "0123456789012345678901234567890123456789012345678901234567890"
    "1234567890123456789";

static void worker(void) {
  const char* const first = next;
  while (!stop && next - first < MOST) next++;
  assert(*next != 0);
}

static void stopper(void) { stop = 1; }

int main(void) { TOGETHER(stopper, worker); }
