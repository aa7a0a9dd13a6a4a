// expect: assertion
// args: '-DDIFFER=(old^new)'
// expect: assertion
// args: '-DDIFFER=(old>>4!=new>>4)'
// expect: assertion
// args: '-DDIFFER=(labs(old-new)>=16)'
// None of these compares the two addresses as they are.
#include "../support.h"

static uintptr_t old;

static void work(void) {
  void* block = malloc(16);
  old = (uintptr_t)block;
  free(block);
  const uintptr_t new = (uintptr_t)malloc(16);
  assert(DIFFER);
}

int main(void) { TOGETHER(work); }
