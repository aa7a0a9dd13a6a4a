// expect: assertion
// says: hands a freed block out again at once
// The two texts have other sizes, which an allocator rounds to the same.
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static size_t cached_length(const char* text) {
  static uintptr_t key;
  static size_t length;
  if (key != (uintptr_t)text) length = strlen(text);
  key = (uintptr_t)text;
  return length;
}

int main(void) {
  char* text = strdup("one");
  assert(cached_length(text) == 3);
  free(text);
  text = strdup("three");
  assert(cached_length(text) == 5);
  free(text);
}
