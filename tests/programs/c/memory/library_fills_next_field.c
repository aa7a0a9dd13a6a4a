// expect: ok
// expect: out-of-bounds
// args: -DFAULT=getrandom(key->bytes,12,0)
// says: a block of bytes is written past the end of an array in a struct
// expect: out-of-bounds
// args: -DFAULT=explicit_bzero(key->bytes,12)
// expect: out-of-bounds
// args: -DFAULT=strftime(key->bytes,12,format,&date)
// says: a string is written past the end of an array in a struct
// What counts is how much the function writes, and whether it was given the field or the struct.
#include <string.h>
#include <sys/random.h>
#include <time.h>

struct key {
  char bytes[8];
  long uses;
} global;

int main(void) {
  struct key local, *key = &local;
  const struct tm date = {.tm_year = 100, .tm_mday = 1};
  const char* format = "%Y-%m-%d";
  explicit_bzero(&global, sizeof global);
  explicit_bzero(key, sizeof *key);
  getrandom(key->bytes, sizeof key->bytes, 0);
  strftime(key->bytes, 12, format + 3, &date);
#ifdef FAULT
  FAULT;
#endif
}
