// expect: ok
// args: -DFIRST=__VERIFIER_atomic_add -DSECOND=addInSection
// executions: 2
// expect: race
// args: -DFIRST=add -DSECOND=addInSection
// expect: ok
// args: -DFIRST=__VERIFIER_atomic_flicker -DSECOND=watch
// expect: assertion
// args: -DFIRST=flicker -DSECOND=watch
// Sections nest and exclude each other, and no atomic access sees one half done.
#include "../support.h"

#include <genmc.h>

static int total;
static atomic_int light;

void add(void) { total++; }
void __VERIFIER_atomic_add(void) { add(); }

void addInSection(void) {
  __VERIFIER_atomic_begin();
  __VERIFIER_atomic_add();
  add();
  __VERIFIER_atomic_end();
}

void flicker(void) {
  light = 1;
  light = 2;
}
void __VERIFIER_atomic_flicker(void) { flicker(); }

void watch(void) {
  assert(light != 1);
  while (light != 2) {
  }
}

int main(void) { TOGETHER(FIRST, SECOND); }
