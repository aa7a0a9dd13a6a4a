// expect: ok
// args: --entry correctUses
// expect: out-of-bounds
// args: --entry incremented
// says: index 4 is out of bounds for an array of 4 elements
// expect: ok
// args: --entry incremented --allow array-index
// expect: out-of-bounds
// args: --entry passedOn
// says: index 4 is out of bounds
// expect: out-of-bounds
// args: --entry passedFromGlobal
// expect: out-of-bounds
// args: --entry walkedBack
// says: index -1 is out of bounds
// expect: out-of-bounds
// args: --entry inLocal
// expect: out-of-bounds
// args: --entry copiedByHelper
// says: a string is written past the end of an array in a struct
// expect: out-of-bounds
// args: --entry printedUnterminated
// says: a string is read past the end of an array in a struct
// expect: out-of-bounds
// args: --entry measuredByHelper
// expect: out-of-bounds
// args: --entry filledAsStruct
// says: a block of bytes is written past the end of an array in a struct
// expect: out-of-bounds
// args: --entry clearedAsStruct
// A pointer into an array field stays inside it, unless it goes back to the struct.
#include "../support.h"

#include <stddef.h>
#include <sys/random.h>

struct record {
  int before;
  int slots[4];
  char name[4];
  int after;
} record;

struct key {
  char bytes[8];
  long uses;
} key;

struct words {
  long first[2];
  long last;
} words;

int four = 4, five = 5;

// Recursion keeps these from being inlined.
static void fill(int* slots, int count) {
  if (count == 0) return;
  *slots = count;
  fill(slots + 1, count - 1);
}

static void setName(char* name, const char* text, int depth) {
  if (depth > 0) return setName(name, text, depth - 1);
  strcpy(name, text);
}

static size_t measure(const char* text) { return strlen(text); }

static void clearBytes(char* bytes, size_t size) {
  while (size-- > 0) *bytes++ = 0;
}

static void clearWords(void* object, size_t count) {
  for (long* word = object; count-- > 0;) *word++ = 0;
}

static void clearOwner(char* name) {
  clearBytes(name - offsetof(struct record, name), sizeof(struct record));
}

static void clearKey(char* bytes) {
  struct key* whole = (struct key*)bytes;
  memset(whole, 0, sizeof *whole);
  whole->uses = 1;
}

void correctUses(void) {
  struct record* own = calloc(1, sizeof *own);
  struct key* ownKey = malloc(sizeof *ownKey);
  fill(own->slots, four);
  fill(&own->slots[1], four - 1);
  fill(record.slots, four);
  setName(own->name, "abc", 1);
  clearOwner(own->name);
  clearKey(ownKey->bytes);
  clearBytes((char*)&key, sizeof key);
  clearWords(&words, 3);
  for (int* slot = four > 0 ? own->slots : &own->after; slot != own->slots + four;) *slot++ = 0;
  memcpy(own->name, "abcd", 4);
  printf("%*d%% %.4s %.*s %s", 2, 1, own->name, four, own->name, key.bytes);
  getrandom(&key, sizeof key, 0);
  memset(&record.slots, 0, sizeof record.slots + sizeof record.name);
}

void incremented(void) {
  struct record* own = malloc(sizeof *own);
  for (int* slot = own->slots; slot <= own->slots + four; slot++) *slot = 0;
}

void passedOn(void) { fill(&((struct record*)malloc(sizeof record))->slots[1], four); }

void passedFromGlobal(void) { fill(record.slots, five); }

void walkedBack(void) {
  for (int *slot = record.slots, left = four / 2; left > 0; left--) *slot-- = 0;
}

void inLocal(void) {
  struct record local;
  int* slot = local.slots;
  slot += 4;
  *slot = 0;
}

void copiedByHelper(void) { setName(key.bytes, "eight-long", 1); }

void printedUnterminated(void) {
  memcpy(record.name, "abcd", 4);
  printf("%*d %s", 2, 1, record.name);
}

void measuredByHelper(void) {
  memcpy(key.bytes, "abcdefgh", 8);
  assert(measure(key.bytes) == 8);
}

void filledAsStruct(void) { getrandom(key.bytes, sizeof key, 0); }

void clearedAsStruct(void) { memset(words.first, 0, sizeof words); }
