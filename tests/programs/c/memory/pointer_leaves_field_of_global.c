// A pointer may be one past an array in a global struct, but must not reach the next field.
// expect: ok
// expect: out-of-bounds
// args: -DFIRST=2
// says: index 2 is out of bounds
// expect: out-of-bounds
// args: -DLATER=3
// says: index 3 is out of bounds
// expect: ok
// args: -DFIRST=2 -DLATER=3 --allow array-index
#include <assert.h>
#include <stddef.h>

#ifndef FIRST
#define FIRST 1
#endif
#ifndef LATER
#define LATER 2
#endif

struct {
  int slots[2];
  int head;
  char name[3];
  char flag;
} ring;

struct {
  char tag[2];
  short length;
} header;

int first = FIRST, later = LATER, count = 2;

int main(void) {
  int* slot = ring.slots + first;
  *slot = 7;
  *(ring.name + later) = 'x';

  int* end = ring.slots + count;
  for (int* each = ring.slots; each != end; each++) *each = 1;
  assert(end[-1] == 1);
  for (size_t i = 0; i < sizeof header; i++) assert(((char*)&header)[i] == 0);
}
