// expect: assertion
// says: overlapping-copy
// expect: ok
// args: --allow overlapping-copy
// says: acts as `memmove`
#include "../support.h"

int main(void) {
  char text[] = "abcdef";
  memcpy(text + 1, text, strlen(text) - 1);
  assert(strcmp(text, "aabcde") == 0);
}
