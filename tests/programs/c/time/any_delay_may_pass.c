// A comparison of times goes each way that it can, and no other.
// expect: ok
// executions: 4
// omits: assum
// expect: race
// args: -DLEASE
// says: is delayed by 2 s before it reads the clock at
// expect: assertion
// args: -DOVERTAKEN
// expect: assertion
// args: -DWINDOW
// says: is delayed by 7 ms
// expect: crash
// args: -DRATE
// expect: out-of-bounds
// args: -DBUCKETS
#include "../waits/monitor.h"

static long long micros(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static time_t leaseEnds;
static int record;
static void takeLease(void) {
  enter();
  const time_t now = time(NULL);
  const bool isMine = now >= leaseEnds;
  if (isMine) leaseEnds = now + 2;
  leave();
  if (isMine) record++;
}

static long long newest;
static void appendStamp(void) {
  long long stamp = micros();
  enter();
#ifndef OVERTAKEN
  stamp = micros();
#endif
  assert(stamp >= newest);
  newest = stamp;
  leave();
}

int main(void) {
  const long long begin = micros();
  TOGETHER(appendStamp, appendStamp);
#ifdef LEASE
  TOGETHER(takeLease, takeLease);
#endif
  const long long spent = micros() - begin;
  if (spent >= 7000) record++;
#ifdef WINDOW
  assert(spent < 7000 || spent > 7001);
#endif
#ifdef BUCKETS
  static int counts[3];
  counts[time(NULL) % 2]++;
  counts[time(NULL) % 4]++;
#endif
#ifdef RATE
  printf("%lld a second\n", 2000000 / spent);
#endif
}
