// expect: ok
// expect: out-of-bounds
// args: -DFAULT=values[1]
// says: `__n < this->size()`
// expect: ok
// args: -DFAULT=values[1] --allow array-index
// expect: out-of-bounds
// args: -DFAULT=view[2]
// expect: out-of-bounds
// args: -DFAULT=*maybe
// expect: out-of-bounds
// args: -DFAULT=nodes.front()
// expect: out-of-bounds
// args: -DFAULT=bits[65]
// The storage is there in each case, and only the container knows that the element is not.
#include <array>
#include <list>
#include <optional>
#include <string_view>
#include <vector>

static_assert(std::array{1, 2}[1] == 2 && *std::optional(1) == 1);

int main() {
  std::vector<int> values{1, 2};
  std::string_view view = "ab";
  std::optional<int> maybe = 1;
  std::list<int> nodes{1};
  std::vector<bool> bits(65);
  bits[64] = true;
  const int all = values[1] + view[1] + *maybe + nodes.front();
  values.pop_back();
  maybe.reset();
  nodes.pop_back();
#ifdef FAULT
  static_cast<void>(FAULT);
#endif
  return all != 4 + 'b';
}
