// expect: ok
// omits: always
// Streams, descriptors, the environment, the loader and processors.
#define _GNU_SOURCE
#include "../../outcome.h"
#include "../support.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

static void tryStream(void) {
  const bool isTaken = ftrylockfile(stdout) == 0;
  note(isTaken);
  if (isTaken) funlockfile(stdout);
}

static void useStreams(void) {
  flockfile(stdout);
  tryStream();
  TOGETHER(tryStream);
  funlockfile(stdout);
  TOGETHER(tryStream);
  note(feof(stdin));
  note(getchar());
  note(feof(stdin));
  clearerr(stdin);
  note(feof(stdin));
}

static void useDescriptors(void) {
  const int poller = epoll_create1(EPOLL_CLOEXEC);
  note(fcntl(poller, F_GETFD));
  NOTE_WITH_ERRNO(epoll_create(0));
  int counters[2];
  for (int i = 0; i < 2; i++) {
    counters[i] = eventfd(0, EFD_NONBLOCK);
    epoll_ctl(poller, EPOLL_CTL_ADD, counters[i], &(struct epoll_event){EPOLLIN, {.u64 = i}});
  }
  note(fcntl(counters[0], F_GETFD));
  fcntl(counters[0], F_SETFD, FD_CLOEXEC);
  note(fcntl(counters[0], F_GETFD));
  note(fcntl(counters[0], F_GETFL));
  for (int i = 1; i >= 0; i--) note(write(counters[i], &(uint64_t){1}, sizeof(uint64_t)));
  struct epoll_event event;
  note(epoll_wait(poller, &event, 1, 0));
  note(event.data.u64);
}

static int countInEnviron(const char* entry) {
  int count = 0;
  for (char** each = environ; *each != NULL; each++) count += strcmp(*each, entry) == 0;
  return count;
}

int main(void) {
  setenv("HEDDLE_TEST_COLOUR", "red", 1);
  useStreams();
  useDescriptors();
  note(countInEnviron("HEDDLE_TEST_COLOUR=red"));
  setenv("HEDDLE_TEST_COLOUR", "blue", 1);
  note(countInEnviron("HEDDLE_TEST_COLOUR=red"));
  note(countInEnviron("HEDDLE_TEST_COLOUR=blue"));

  note(dlsym(RTLD_DEFAULT, "fork") != NULL);
  note(dlsym(RTLD_DEFAULT, "no_such_function") != NULL);
  for (int i = 0; i < 2; i++) note(dlerror() != NULL);

  struct sigaction action = {.sa_handler = SIG_IGN, .sa_flags = SA_NODEFER};
  sigaction(SIGUSR1, &action, NULL);
  sigaction(SIGUSR1, NULL, &action);
  note(action.sa_flags & SA_NODEFER);

  cpu_set_t only;
  const int processor = sched_getcpu();
  CPU_ZERO(&only);
  CPU_SET(processor, &only);
  note(sched_setaffinity(0, sizeof only, &only));
  note(sched_getcpu() == processor);
  outcome();
}
