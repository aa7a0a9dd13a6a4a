// expect: ok
// The results of readers-writer locks, conditions, barriers, semaphores and futexes.
#define _GNU_SOURCE
#include "../../outcome.h"
#include "../support.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>

static const struct timespec kPast = {1, 0}, kMalformed = {0, -1}, kNegative = {-1, 0};

static void useLocks(void) {
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  note(pthread_rwlock_timedrdlock(&lock, &kMalformed));
  note(pthread_rwlock_clockwrlock(&lock, CLOCK_BOOTTIME, &kPast));
  note(pthread_rwlock_wrlock(&lock));
  note(pthread_rwlock_rdlock(&lock));
  note(pthread_rwlock_wrlock(&lock));
  note(pthread_rwlock_tryrdlock(&lock));
  note(pthread_rwlock_trywrlock(&lock));
  note(pthread_rwlock_unlock(&lock));
  note(pthread_rwlock_rdlock(&lock));
  note(pthread_rwlock_timedwrlock(&lock, &kPast));
  note(pthread_rwlock_unlock(&lock));

  pthread_spinlock_t spin;
  pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
  note(pthread_spin_trylock(&spin));
  note(pthread_spin_trylock(&spin));
  note(pthread_spin_unlock(&spin));

  pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  note(pthread_cond_wait(&condition, &mutex));
  pthread_mutex_lock(&mutex);
  note(pthread_cond_timedwait(&condition, &mutex, &kMalformed));
  note(pthread_cond_clockwait(&condition, &mutex, CLOCK_BOOTTIME, &kPast));
  note(pthread_cond_timedwait(&condition, &mutex, &kNegative));
  pthread_mutex_unlock(&mutex);

  pthread_barrier_t barrier;
  note(pthread_barrier_init(&barrier, NULL, 0));
  note(pthread_barrier_init(&barrier, NULL, 1));
  note(pthread_barrier_wait(&barrier));
}

static void useSemaphores(void) {
  sem_t full;
  sem_init(&full, 0, SEM_VALUE_MAX);
  NOTE_WITH_ERRNO(sem_post(&full));
  NOTE_WITH_ERRNO(sem_timedwait(&full, &kMalformed));
  NOTE_WITH_ERRNO(sem_close(&full));

  char name[32];
  snprintf(name, sizeof name, "/heddle-test-%d", getpid());
  note(sem_open(name, 0) == SEM_FAILED ? errno : 0);
  note(sem_open("/a/b", O_CREAT, 0600, 0) == SEM_FAILED ? errno : 0);
  sem_t* named = sem_open(name, O_CREAT, 0600, 1);
  note(sem_open(name, O_CREAT, 0600, 5) == named);
  note(sem_open(name, O_CREAT | O_EXCL, 0600, 1) == SEM_FAILED ? errno : 0);
  for (int i = 0; i < 2; i++) NOTE_WITH_ERRNO(sem_unlink(name));
  for (int i = 0; i < 2; i++) NOTE_WITH_ERRNO(sem_trywait(named));
  for (int i = 0; i < 3; i++) NOTE_WITH_ERRNO(sem_close(named));
}

int main(void) {
  useLocks();
  useSemaphores();
  int word = 0;
  NOTE_WITH_ERRNO(syscall(SYS_futex, &word, FUTEX_WAIT, 1, NULL));
  NOTE_WITH_ERRNO(syscall(SYS_futex, &word, FUTEX_WAIT, 0, &kNegative));
  NOTE_WITH_ERRNO(syscall(SYS_futex, &word, FUTEX_WAKE | FUTEX_CLOCK_REALTIME, 1));
  outcome();
}
