// expect: race
// args: '-DCALL=strtok(line," ")'
// expect: ok
// args: '-DCALL=strtok_r(line," ",&rest)'
// expect: race
// args: -DCALL=localtime(&now)
// expect: ok
// args: -DCALL=localtime_r(&now,&date)
// expect: unsupported
// args: '-DCALL=setenv("MODE","fast",1)'
// says: environment
// expect: ok
// args: '-DCALL=getenv("MODE")'
// expect: ok
// args: -DCALL=rand()
// says: tried with 32 sequences
#include "../support.h"

static void worker(void) {
  char line[] = "a b";
  char* rest;
  time_t now = time(NULL);
  struct tm date;
  CALL;
}

int main(void) { TOGETHER(worker, worker); }
