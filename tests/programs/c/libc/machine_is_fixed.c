// expect: ok
// says: number of processors, and was tried with 1, 2, 3, 4, 8, 288
#include "../support.h"

#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <sys/sysinfo.h>

int main(int count, char** arguments) {
  cpu_set_t processors;
  sigset_t signals;
  assert(count == 1 && strlen(arguments[0]) > 0 && arguments[1] == NULL &&
         getopt(count, arguments, "v") == -1);
  assert(sched_getaffinity(0, sizeof processors, &processors) == 0 &&
         CPU_COUNT(&processors) == get_nprocs());
  assert(sysconf(_SC_NPROCESSORS_ONLN) == get_nprocs() && sysconf(_SC_PAGESIZE) == getpagesize());
  assert(!isatty(STDOUT_FILENO) && setvbuf(stdout, NULL, _IONBF, 0) == 0 &&
         strcmp(setlocale(LC_ALL, ""), "C") == 0);
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  assert(sigismember(&signals, SIGINT) && pthread_sigmask(SIG_BLOCK, &signals, NULL) == 0);
}
