// expect: ok
// args: '-DLINE="7% x abc de"'
// expect: ok
// args: '-DLINE="7% x"'
// expect: out-of-bounds
// args: '-DLINE="7% x abcd e"'
// expect: out-of-bounds
// args: '-DLINE="7% x a bcde"'
// Each word lands inside the struct, so only its field's size shows the overflow.
#include "../support.h"

int main(void) {
  struct {
    char first[4], second[4];
    int number, offset;
  } entry;
  sscanf(LINE, "%d%% %n%*s %s %[a-z]", &entry.number, &entry.offset, entry.first, entry.second);
}
