// expect: ok
// args: -DCASE=correct
// expect: assertion
// args: -DCASE=destroyedRwlock
// says: a use of a destroyed readers-writer lock
// says: --allow lock-misuse
// expect: assertion
// args: -DCASE=destroyedSemaphore
// says: a use of a destroyed semaphore
// expect: assertion
// args: -DCASE=destroyedTwice
// says: a use of a destroyed mutex
// expect: assertion
// args: -DCASE=destroyedAttributes
// says: attributes object
// expect: assertion
// args: -DCASE=deletedKey
// says: key that is deleted
// expect: assertion
// args: -DCASE=zeroedSpinLock
// says: spin lock that was never initialised
// expect: assertion
// args: -DCASE=zeroedSemaphore
// says: semaphore that was never initialised
// expect: assertion
// args: -DCASE=copiedMutex
// says: mutex that is a copy
// expect: ok
// args: -DCASE=copiedMutex --allow lock-misuse
// says: is intended (--allow lock-misuse)
// expect: assertion
// args: -DCASE=copiedBarrier
// says: barrier that is a copy
// expect: assertion
// args: -DCASE=initialisedWhileHeld
// says: a locked mutex is initialised again
// expect: assertion
// args: -DCASE=freedWhileHeld
// says: a locked mutex is freed
// expect: ok
// args: -DCASE=freedWhileHeld --allow lock-misuse
// expect: assertion
// args: -DCASE=scopeEndsWhileHeld
// says: readers-writer lock is left to go out of scope
// expect: assertion
// args: -DCASE=strangerUnlocksRwlock
// says: does not hold
// expect: assertion
// args: -DCASE=strangerUnlocksSpinLock
// says: does not hold
// expect: ok
// args: -DCASE=strangerUnlocksMutex --allow lock-misuse
// expect: assertion
// args: -DCASE=twoMutexes
// says: different mutexes
// expect: assertion
// args: -DCASE=semaphoreDestroyedUnderWaiter
// says: a semaphore is destroyed while a thread waits
// expect: assertion
// args: -DCASE=mutexDestroyedUnderWaiter
// says: a wait for a condition uses it
#include "../support.h"

#include <semaphore.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, other = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_spinlock_t spin;
static sem_t semaphore;

static void awaitWith(pthread_mutex_t* chosen) {
  const struct timespec deadline = inOneSecond();
  pthread_mutex_lock(chosen);
  pthread_cond_timedwait(&condition, chosen, &deadline);
  pthread_mutex_unlock(chosen);
}
static void awaitWithOne(void) { awaitWith(&mutex); }
static void awaitWithOther(void) { awaitWith(&other); }

// Two mutexes in turn, an object that is made anew, and a copy of an initialiser.
void correct(void) {
  TOGETHER(awaitWithOne);
  TOGETHER(awaitWithOther);
  pthread_mutex_destroy(&mutex);
  pthread_mutex_init(&mutex, NULL);
  other = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  awaitWithOne();
  awaitWithOther();
}

void twoMutexes(void) { TOGETHER(awaitWithOne, awaitWithOther); }

void destroyedRwlock(void) {
  pthread_rwlock_destroy(&rwlock);
  pthread_rwlock_rdlock(&rwlock);
}

void destroyedSemaphore(void) {
  sem_init(&semaphore, 0, 0);
  sem_destroy(&semaphore);
  sem_post(&semaphore);
}

void destroyedTwice(void) {
  for (int i = 0; i < 2; i++) pthread_mutex_destroy(&mutex);
}

void destroyedAttributes(void) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_destroy(&attributes);
  pthread_mutex_init(&mutex, &attributes);
}

void deletedKey(void) {
  pthread_key_t key;
  pthread_key_create(&key, NULL);
  TOGETHER(awaitWithOne);
  pthread_key_delete(key);
  pthread_getspecific(key);
}

void zeroedSpinLock(void) { pthread_spin_lock(&spin); }
void zeroedSemaphore(void) { sem_post(&semaphore); }

void copiedMutex(void) {
  awaitWithOne();
  other = mutex;
  awaitWithOther();
}

void copiedBarrier(void) {
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, 1);
  pthread_barrier_t copy = barrier;
  pthread_barrier_wait(&copy);
}

void initialisedWhileHeld(void) {
  pthread_mutex_lock(&mutex);
  pthread_mutex_init(&mutex, NULL);
}

void freedWhileHeld(void) {
  pthread_mutex_t* own = malloc(sizeof *own);
  pthread_mutex_init(own, NULL);
  pthread_mutex_lock(own);
  free(own);
}

void scopeEndsWhileHeld(void) {
  pthread_rwlock_t own = PTHREAD_RWLOCK_INITIALIZER;
  pthread_rwlock_rdlock(&own);
}

static void unlockRwlock(void) { pthread_rwlock_unlock(&rwlock); }
void strangerUnlocksRwlock(void) {
  pthread_rwlock_rdlock(&rwlock);
  TOGETHER(unlockRwlock);
}

static void unlockSpinLock(void) { pthread_spin_unlock(&spin); }
void strangerUnlocksSpinLock(void) {
  pthread_spin_init(&spin, PTHREAD_PROCESS_PRIVATE);
  pthread_spin_lock(&spin);
  TOGETHER(unlockSpinLock);
}

static void unlockMutex(void) { pthread_mutex_unlock(&mutex); }
void strangerUnlocksMutex(void) {
  pthread_mutex_lock(&mutex);
  TOGETHER(unlockMutex, awaitWithOne);
}

static atomic_bool isWaiting;

static void awaitPermit(void) {
  isWaiting = true;
  sem_wait(&semaphore);
}
void semaphoreDestroyedUnderWaiter(void) {
  sem_init(&semaphore, 0, 0);
  start(awaitPermit);
  if (isWaiting) sem_destroy(&semaphore);
}

static void awaitSignal(void) {
  pthread_mutex_lock(&mutex);
  isWaiting = true;
  pthread_cond_wait(&condition, &mutex);
}
void mutexDestroyedUnderWaiter(void) {
  start(awaitSignal);
  while (!isWaiting) sched_yield();
  pthread_mutex_lock(&mutex);
  pthread_mutex_unlock(&mutex);
  pthread_mutex_destroy(&mutex);
}

int main(void) { CASE(); }
