// expect: ok
// expect: invalid-free
// args: -DFREE_MAPPING
// says: from `mmap` is given to `free`
// expect: invalid-free
// args: -DUNMAP_BLOCK
// says: from `malloc` is given to `munmap`
#include <stdlib.h>
#include <sys/mman.h>

int main(void) {
  void* mapping = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  void* block = aligned_alloc(4096, 4096);
#if defined(FREE_MAPPING)
  free(mapping);
#elif defined(UNMAP_BLOCK)
  munmap(block, 4096);
#else
  munmap(mapping, 4096);
  free(block);
#endif
}
