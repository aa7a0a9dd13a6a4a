// expect: out-of-bounds
// says: a machine with 288 processors
#include <unistd.h>

static int load[256];

int main(void) {
  for (long each = 0; each < sysconf(_SC_NPROCESSORS_ONLN); each++) load[each] = 1;
}
