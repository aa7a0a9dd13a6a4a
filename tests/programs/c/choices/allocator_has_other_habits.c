// expect: ok
// expect: assertion
// args: -DGROWN=16
// expect: assertion
// args: -DGROWN=64
// expect: assertion
// args: -DCOMPARES_BYTES
// expect: assertion
// args: -DRELIES_ON_ORDER
// `realloc` may stay in place, and a new block may lie at or below an earlier one.
#include "../support.h"

static void work(void) {
  char *first = malloc(16), *second = malloc(16);
  uintptr_t old = (uintptr_t)first;
  strcpy(first, "kept");
#ifdef GROWN
  first = realloc(first, GROWN);
  assert((uintptr_t)first != old);
#elif defined COMPARES_BYTES
  free(first);
  first = malloc(16);
  assert(memcmp(&first, &old, sizeof old) != 0);
#elif defined RELIES_ON_ORDER
  free(first);
  first = malloc(16);
  assert((uintptr_t)second < (uintptr_t)first);
#else
  first = realloc(first, 64);
  assert((uintptr_t)first == old || first != second);
  assert(strcmp(first, "kept") == 0);
#endif
  free(first);
  free(second);
}

int main(void) { TOGETHER(work); }
