// expect: ok
// expect: ok
// args: -DONLY_DELETE
// The forms that a program does not replace forward to those that it does, or to malloc and free.
#include <cassert>
#include <cstdlib>
#include <new>

static int calls;

#ifdef ONLY_DELETE
void operator delete(void* block) noexcept {
  calls++;
  std::free(block);
}
#else
void* operator new(std::size_t size) {
  calls++;
  return std::malloc(size);
}
#endif

int main() {
  calls = 0;
  delete new int;
  delete[] new int[2];
  delete[] new (std::nothrow) int[2];
  assert(calls == 3);
}
