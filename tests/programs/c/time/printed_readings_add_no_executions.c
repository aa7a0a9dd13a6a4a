// Times that are printed, or that choose a pause or a seed, decide nothing.
// expect: ok
// executions: 1
// args: --no-other-inputs
// expect: incomplete
// args: -DSQUARE
// says: not linear
// expect: incomplete
// args: -DBY_DATE
// expect: incomplete
// args: -DAS_BYTES
// says: is read by code that does not follow times
// expect: incomplete
// args: -DUNSEEN
// says: was passed to a function that does not follow times
#include "../support.h"

#include <sys/time.h>

struct Span {
  int label;
  int millis;
};
struct Record {
  char name[24];
  struct timeval at;
};

__attribute__((noinline)) static struct Span since(struct Record first, ...) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (struct Span){
      7, (now.tv_sec - first.at.tv_sec) * 1000 + (now.tv_usec - first.at.tv_usec) / 1000};
}

static void work(void) {
  struct Record first = {"first"};
  gettimeofday(&first.at, NULL);
  const time_t begin = time(NULL);
  srand(begin);
  usleep(first.at.tv_usec % 100);
  sleep(3);
  const struct Span span = since(first);
  assert(span.label == 7);
  int longest = 0;
  if (span.millis > longest + 3500) longest = span.millis;
  if (span.millis > 4000) puts("slow");
  char text[64];
  snprintf(text, sizeof text, "%d ms, %.0f s", span.millis, difftime(time(NULL), begin));
  assert(strcmp(text, "3000 ms, 3 s") == 0);
  strftime(text, sizeof text, "%T", localtime(&begin));
  printf("%s %d\n", text, longest);
#ifdef SQUARE
  assert(span.millis * span.millis != 7);
#endif
#ifdef BY_DATE
  assert(localtime(&begin)->tm_hour < 23);
#endif
#ifdef UNSEEN
  putchar(span.millis);
#endif
#ifdef AS_BYTES
  assert(memcmp(&begin, &first.at.tv_sec, sizeof begin) == 0);
#endif
}

int main(void) { TOGETHER(work); }
