// expect: ok
// Under Heddle the parent is process 1. Natively it is run.py, which must notice that.
#include <unistd.h>

#include "../../../outcome.h"

int main(void) {
  note(getppid() == 1);
  outcome();
}
