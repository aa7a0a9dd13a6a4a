// expect: ok
// Joins that may fail, and what a thread inherits or is given.
#define _GNU_SOURCE
#include "../../outcome.h"
#include "../support.h"

#include <semaphore.h>
#include <signal.h>

static const struct timespec kPast = {1, 0};
static sem_t mayLook;

static void noteName(pthread_t thread) {
  char name[16];
  note(pthread_getname_np(thread, name, sizeof name - 1));
  note(pthread_getname_np(thread, name, sizeof name));
  note(name[0]);
}

static void* worker(void* result) {
  sem_wait(&mayLook);
  noteName(pthread_self());
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  note(sigismember(&mask, SIGUSR1));
  note(sigismember(&mask, SIGUSR2));
  note(sigismember(&mask, SIGKILL));
  int old = -1;
  note(pthread_setcancelstate(7, &old));
  for (int i = 0; i < 2; i++) pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &old);
  note(old);
  pthread_testcancel();
  return result;
}

static void useAttributes(pthread_attr_t* attributes) {
  sigset_t mask;
  cpu_set_t processors;
  struct sched_param parameters = {3};
  pthread_attr_init(attributes);
  note(pthread_attr_getsigmask_np(attributes, &mask));
  note(pthread_attr_getaffinity_np(attributes, sizeof processors, &processors));
  note(CPU_COUNT(&processors));
  note(pthread_attr_setschedparam(attributes, &parameters));
  note(pthread_attr_setstacksize(attributes, 100));
  note(pthread_attr_setstacksize(attributes, 1 << 20));
  note(pthread_setschedparam(pthread_self(), SCHED_OTHER, &parameters));
}

int main(void) {
  sem_init(&mayLook, 0, 0);
  sigset_t mask;
  sigemptyset(&mask);
  sigaddset(&mask, SIGUSR1);
  sigaddset(&mask, SIGKILL);
  note(pthread_sigmask(-1, &mask, NULL));
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  note(pthread_setname_np(pthread_self(), "far too long a name"));
  pthread_setname_np(pthread_self(), "parent");

  pthread_t thread;
  pthread_attr_t attributes;
  useAttributes(&attributes);
  pthread_create(&thread, &attributes, worker, &mask);
  pthread_attr_destroy(&attributes);
  noteName(thread);
  pthread_setname_np(thread, "child");
  size_t size = 0;
  pthread_getattr_np(thread, &attributes);
  pthread_attr_getstacksize(&attributes, &size);
  note(size);
  note(pthread_kill(thread, 0));
  note(pthread_kill(thread, 1000));
  note(pthread_tryjoin_np(thread, NULL));
  note(pthread_timedjoin_np(thread, NULL, &kPast));
  note(pthread_clockjoin_np(thread, NULL, CLOCK_BOOTTIME, &kPast));
  note(pthread_join(pthread_self(), NULL));
  sem_post(&mayLook);
  void* result = NULL;
  while (pthread_tryjoin_np(thread, &result) == EBUSY) sched_yield();
  note(result == &mask);
  outcome();
}
