// expect: assertion
// args: -DSENTINEL=0
// expect: assertion
// args: -DSENTINEL=255
#include "../support.h"

int main(void) {
  unsigned char tag;
  getentropy(&tag, sizeof tag);
  assert(tag != SENTINEL);
}
