// expect: ok
// args: -DPOLICY=unseq
// expect: unsupported
// args: -DPOLICY=par
// says: std::execution::par
#include <algorithm>
#include <execution>

int main(int count, char**) {
  int items[] = {1, 2};
  int sum = 0;
  if (count > 1) std::for_each(std::execution::par_unseq, items, items + 2, [](int) {});
  std::for_each(std::execution::seq, items, items + 2, [&](int item) { sum += item; });
  std::for_each(std::execution::POLICY, items, items + 2, [](int& item) { item++; });
  return sum + items[1] != 6;
}
