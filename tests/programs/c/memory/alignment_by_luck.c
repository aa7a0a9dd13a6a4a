// Memory has the alignment that was asked for, and no more.
// expect: ok
// expect: assertion
// args: -DHEAP
// expect: assertion
// args: -DLOCAL
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

int main(void) {
  _Alignas(64) char wide[64];
  char narrow[64];
  assert((uintptr_t)wide % 64 == 0 && (uintptr_t)aligned_alloc(256, 256) % 256 == 0);
  assert((uintptr_t)malloc(1) % 16 == 0);
#ifdef HEAP
  assert((uintptr_t)malloc(64) % 32 == 0);
#endif
#ifdef LOCAL
  assert((uintptr_t)narrow % 32 == 0);
#endif
}
