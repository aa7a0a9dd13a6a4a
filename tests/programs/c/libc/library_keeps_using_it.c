// expect: ok
// expect: assertion
// args: -DDRAWS_MEANWHILE
// expect: race
// args: -DCLEARS_STATE
// expect: use-after-free
// args: -DFREES_BUFFER
// The sequence of `rand`, a conversion's state and a stream's buffer are all used behind a call.
#include "../support.h"

#include <wchar.h>

static mbstate_t state;

static void work(void) {
  wchar_t wide;
  mbrtowc(&wide, "a", 1, &state);
  printf("%d\n", rand());
}

int main(void) {
  char* buffer = malloc(BUFSIZ);
  setbuf(stdout, buffer);
#ifdef FREES_BUFFER
  free(buffer);
#endif
  srand(1);
  const int first = rand();
  srand(1);
  const pthread_t worker = start(work);
#ifdef CLEARS_STATE
  memset(&state, 0, sizeof state);
#endif
  join(worker);
#ifndef DRAWS_MEANWHILE
  srand(1);
#endif
  assert(rand() == first);
}
