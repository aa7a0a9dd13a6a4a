// expect: ok
// expect: assertion
// args: -DRARE=rand()%10000==4242
// expect: assertion
// args: -DRARE=rand()%10000>=9999
// expect: assertion
// args: -DRARE=rand()<RAND_MAX/10000
// expect: assertion
// args: -DRARE=drand48()>0.9999
// expect: assertion
// args: -DRARE=arc4random_uniform(10000)<rate
// No few sequences would take these branches. None that cannot be taken is tried, and numbers that
// are only compared with each other stay as drawn.
#include "../support.h"

#ifndef RARE
#define RARE rand() % 100 == 100 || rand() % 100 < 0 || drand48() >= 1 || rand() == rand()
#endif

unsigned rate = 1;

static void draw(void) { assert(!(RARE)); }

int main(void) { TOGETHER(draw); }
