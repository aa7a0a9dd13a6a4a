// expect: race
// says: a machine with 3 processors
// expect: ok
// args: --no-other-inputs
// says: tried with 2
// With three or more processors there are two workers, and they add to a plain total.
#include <algorithm>
#include <thread>
#include <vector>

int total;
int main() {
  const unsigned workers = std::max(2u, std::thread::hardware_concurrency()) - 1;
  std::vector<std::thread> pool;
  for (unsigned i = 0; i < workers; ++i) pool.emplace_back([] { ++total; });
  for (auto& t : pool) t.join();
}
