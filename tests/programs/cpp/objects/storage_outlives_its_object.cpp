// expect: ok
// args: --entry correctUses
// expect: out-of-bounds
// args: --entry poppedElement
// says: outside its container's elements
// expect: ok
// args: --entry poppedElement --allow array-index
// expect: race
// args: --entry popDuringRead
// expect: use-after-free
// args: --entry stalePoolBlock
// expect: use-after-free
// args: --entry releasedPool
// expect: invalid-free
// args: --entry otherSize
// says: is given back with size 64
// expect: ok
// args: --entry otherSize --allow mismatched-free
#include <atomic>
#include <cassert>
#include <cstring>
#include <memory_resource>
#include <random>
#include <thread>
#include <vector>

void correctUses() {
  std::vector<char> text{'a', 'b', 'c'};
  std::atomic<int> turns = 0;
  const auto work = [&] {
    std::minstd_rand engine;
    std::poisson_distribution<int>(50)(engine);  // calls lgamma
    for (int turn = 0; turn < 2; turn++) turns++;
  };
  std::thread other(work);
  text.pop_back();
  work();
  text.insert(text.begin(), 9, 'x');
  text.erase(text.begin(), text.begin() + 8);
  other.join();
  text.resize(5);
  assert(std::strcmp(text.data(), "xab") == 0);

  char buffer[1 << 14];
  std::pmr::monotonic_buffer_resource arena(buffer, sizeof buffer);
  std::pmr::unsynchronized_pool_resource pool(&arena);
  char* block = static_cast<char*>(pool.allocate(8));
  assert(block >= buffer && block < std::end(buffer));
  pool.deallocate(block, 8);
}

void poppedElement() {
  std::vector<int> values{1, 2, 3};
  const auto last = values.end() - 1;
  values.pop_back();
  assert(*last == 3);
}

void popDuringRead() {
  std::vector<int> values{1};
  const int* first = values.data();
  std::jthread other([&] { values.pop_back(); });
  assert(*first == 1);
}

void stalePoolBlock() {
  std::pmr::unsynchronized_pool_resource pool;
  std::pmr::vector<int> values({1}, &pool);
  const int* first = values.data();
  values.push_back(2);
  assert(*first == 1);
}

void releasedPool() {
  std::pmr::unsynchronized_pool_resource pool;
  void* block = pool.allocate(8);
  pool.release();
  *static_cast<char*>(block) = 1;
}

void otherSize() {
  std::pmr::synchronized_pool_resource pool;
  pool.deallocate(pool.allocate(60), 64);
}
