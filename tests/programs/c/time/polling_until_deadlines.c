// expect: ok
// omits: assum
// expect: assertion
// args: -DBETWEEN
// says: is delayed by 1 s
// expect: assertion
// args: -DSTEPS
// expect: livelock
// args: -DONLY_LOGS
#include "../support.h"

#include <heddle/heddle.h>

static atomic_bool never;

static void givesUp(void) {
  const time_t begin = time(NULL);
  while (!never) {
    const time_t waited = time(NULL) - begin;
    if (waited >= 3) break;
#ifdef BETWEEN
    assert(waited != 1);
#endif
    usleep(1000);
  }
  assert(time(NULL) - begin >= 3);
}

static void keepsItsReading(void) {
  static struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const time_t end = now.tv_sec + 10;
  while (!never && now.tv_sec < end) clock_gettime(CLOCK_MONOTONIC, &now);
}

// Only four rounds, of a second each, get to the end.
static void mustNotBeLate(void) {
#ifdef STEPS
  const time_t begin = time(NULL);
  for (time_t last = begin; !never;) {
    const time_t now = time(NULL);
    if (now - last > 1) return;
    assert(now - begin < 4);
    last = now;
  }
#endif
}

static void logsNowAndThen(void) {
#ifdef ONLY_LOGS
  for (time_t last = time(NULL); !never;) {
    const time_t now = time(NULL);
    if (now == last) continue;
    puts("still waiting");
    last = now;
  }
#endif
}

static void burnsProcessorTime(void) {
  const clock_t begin = clock();
  while (clock() - begin < CLOCKS_PER_SEC / 10) {
  }
}

// The loop's own counter holds a time.
static void stepsItsDeadline(void) {
  const time_t begin = time(NULL);
  for (time_t next = begin; next < begin + 6; next++)
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){next}, NULL);
  const time_t waited = time(NULL) - begin;
  if (waited < 5) abort();
}

static void awaitsOddSecond(void) {
  while (time(NULL) % 2 == 0) usleep(1000);
}

int main(void) {
  Task* tasks[] = {givesUp,         keepsItsReading,    mustNotBeLate,
                   logsNowAndThen,  burnsProcessorTime, awaitsOddSecond,
                   stepsItsDeadline};
  TOGETHER(tasks[heddle_choose(7)]);
}
