// expect: ok
// expect: out-of-bounds
// args: -DFAULT=box.items[two]=7
// says: index 2 is out of bounds for an array of 2 elements
// says: `box.items`
// says: --allow array-index
// expect: ok
// args: -DFAULT=box.items[two]=7 --allow array-index
// says: --allow array-index
// expect: out-of-bounds
// args: -DFAULT=box.items[2]=7 -- -w
// expect: out-of-bounds
// args: -DFAULT=heap->single[two-1]=7
// expect: out-of-bounds
// args: -DFAULT=heap->grid[0][two]=7
// expect: out-of-bounds
// args: -DFAULT=heap->grid[1][-two]=7
// says: index -2
// expect: out-of-bounds
// args: -DFAULT=first[two]=7
// expect: out-of-bounds
// args: -DFAULT=pthread_mutex_lock(&box.locks[two])
// expect: out-of-bounds
// args: -DFAULT=count_down(&heap->items[two],1)
// expect: out-of-bounds
// args: -DFAULT=memset(heap->items,0,two*6)
// says: written past the end of an array in a struct
// expect: out-of-bounds
// args: -DFAULT=strcpy(box.name,\"four\") -- -w
// expect: out-of-bounds
// args: -DFAULT=small[two*16]=7
// says: 120 bytes past the end of an 8-byte object
// expect: out-of-bounds
// args: -DFAULT=pointer[two*12]=7
// expect: uninitialised
// args: -DFAULT=box.items[*(int*)malloc(4)]=7
// Every faulty access lands in memory that is alive, so no red zone shows it.
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct box {
  int items[2];
  int single[1];
  int grid[2][2];
  char name[4];
  pthread_mutex_t locks[2];
  long rest[8];
} box;

struct packet {
  long length;
  char data[1];
};

int pair[2];
int neighbour[64];
int* pointer = pair;
int two = 2;

static int sum(const int* begin, const int* end) {
  int total = 0;
  while (begin != end) total += *begin++;
  return total;
}

// Recursive, so that it is not inlined.
void count_down(int* item, int times) {
  --*item;
  if (times > 1) count_down(item, times - 1);
}

static void legal_idioms(struct box* heap) {
  sum(&heap->items[0], &heap->items[two]);
  sum(&heap->grid[0][0], &heap->grid[two][0]);
  memset(heap->grid[0], 0, sizeof heap->grid);
  memset(&box.single, 0, offsetof(struct box, name) - offsetof(struct box, single));
  strcpy(heap->name, "one");

  int* cell = &heap->grid[0][0];
  cell[two + 1] = 1;
  int* formed_early = &heap->items[two + 1];
  if (two < 1) *formed_early = 1;

  size_t offset = offsetof(struct box, name);
  struct box* outer = (struct box*)(heap->name - offset);
  outer->rest[two] = 1;

  struct packet* packet = malloc(sizeof *packet + 200);
  packet->data[two * 100] = 1;
  free(packet);
}

int main(void) {
  int* small = calloc(2, sizeof *small);
  struct box* heap = calloc(1, sizeof *heap);
  int* first = heap->items;
  first[two - 1] = small[two - 1] + pointer[two - 1] + neighbour[two];
  legal_idioms(heap);
#ifdef FAULT
  FAULT;
#endif
}
