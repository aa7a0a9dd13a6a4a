// expect: ok
// args: -DCALL=random()+lgamma_r(x,&sign)+mbrtowc(0,\"a\",1,&state)+!setlocale(LC_ALL,0)
// expect: race
// args: -DCALL=drand48()
// says: drand48
// expect: race
// args: -DCALL=lgamma(x)
// says: signgam
// expect: race
// args: -DCALL=mbrtowc(0,\"a\",1,0)
// expect: unsupported
// args: -DCALL=isFirst?!setlocale(LC_ALL,\"C\"):atof(\"1.5\")
// says: while another thread may use the locale
// expect: unsupported
// args: -DCALL=!setlocale(LC_ALL,\"C.UTF-8\")
// says: a locale other than
#include "../support.h"

#include <locale.h>
#include <math.h>
#include <wchar.h>

static double x = 2.5;

static double call(int isFirst) {
  int sign;
  mbstate_t state = {0};
  return CALL;
}

static void other(void) { call(0); }

int main(void) {
  setlocale(LC_ALL, "C");
  call(0);
  pthread_t thread = start(other);
  call(1);
  join(thread);
  call(1);
}
