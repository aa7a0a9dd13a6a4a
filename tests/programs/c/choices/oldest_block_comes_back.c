// expect: assertion
// An allocator need not give the block that was freed last.
#include "../support.h"

int main(void) {
  void *older = malloc(2000), *newer = malloc(2000);
  const uintptr_t first = (uintptr_t)older;
  free(older);
  free(newer);
  assert((uintptr_t)malloc(2000) != first);
}
