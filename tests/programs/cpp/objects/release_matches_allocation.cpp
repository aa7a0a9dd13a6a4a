// expect: ok
// expect: invalid-free
// args: -DFAULT=delete(new(int[4]))
// says: a 16-byte block from `new[]` is given to `delete`
// says: --allow mismatched-free
// expect: ok
// args: -DFAULT=delete(new(int[4])) --allow mismatched-free
// says: --allow mismatched-free
// expect: invalid-free
// args: -DFAULT=free(realloc(new(int),8))
// says: from `new` is given to `realloc`
// expect: invalid-free
// args: -DFAULT=delete(Base*)new(Derived)
// says: no virtual destructor
// expect: invalid-free
// args: -DFAULT=::operator\ delete(new(Wide))
// says: with an alignment of 64, but is given to `delete` with no alignment
#include <cassert>
#include <cstdlib>
#include <new>

struct Base {
  int id;
};
struct Derived : Base {
  long more;
};
struct alignas(64) Wide {
  ~Wide() {}
};
struct Virtual {
  virtual ~Virtual() = default;
};
struct Larger : Virtual {
  long more;
};

int main() {
  delete new Derived;
  delete[] new Derived[3];
  delete[] new Derived[0];
  delete new Wide;
  delete[] new Wide[2];
  delete new (std::nothrow) Wide;
  delete[] new (std::nothrow) int[2];
  delete static_cast<Virtual*>(new Larger);
  ::operator delete(nullptr, 8);
  assert(::operator new(std::size_t{1} << 60, std::nothrow) == nullptr);
#ifdef FAULT
  FAULT;
#endif
}
