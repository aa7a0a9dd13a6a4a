// The end of a tree or a list lies inside the container, where no red zone guards it.
// expect: ok
// expect: out-of-bounds
// args: -DMAP
// says: `end()` of a `std::map`
// expect: out-of-bounds
// args: -DEMPTY_SET
// says: `end()` of a `std::map` or `std::set`
// expect: out-of-bounds
// args: -DLIST
// says: `end()` of a `std::list`
// expect: ok
// args: -DMAP -DEMPTY_SET -DLIST --allow array-index
#include <cassert>
#include <list>
#include <map>
#include <new>
#include <set>
#include <thread>
#include <utility>

struct {
  std::map<int, int> map{{1, 2}, {3, 4}, {5, 6}};
  std::multiset<int> set;
  std::list<long> list{1};
  long other[4]{};
} shared;

alignas(std::list<long>) char storage[sizeof(std::list<long>)];

template <typename T>
struct InStorage {
  using value_type = T;
  InStorage() = default;
  template <typename U>
  InStorage(InStorage<U>) {}
  T* allocate(std::size_t) { return reinterpret_cast<T*>(storage); }
  void deallocate(T*, std::size_t) {}
  bool operator==(const InStorage&) const { return true; }
};

int main() {
  // An element may be used while its neighbours change.
  const auto entry = shared.map.find(5);
  const auto item = shared.list.begin();
  std::thread writer([] {
    shared.map.erase(1);
    shared.map[7] = 8;
    shared.list.push_back(0);
  });
  assert(entry->second == 6 && *item == 1);
  writer.join();

  std::list<long> moved = std::move(shared.list);
  moved.sort();
  shared.list.splice(shared.list.end(), moved);
  assert(*shared.list.rbegin() == 1 && shared.map.rbegin()->first == 7);

  // A node takes the place of a list that was never destroyed.
  new (storage) std::list<long>;
  const std::list<long, InStorage<long>> tenant{9};
  assert(*tenant.begin() == 9);

  [[maybe_unused]] volatile long seen = 0;
#ifdef MAP
  seen = shared.map.find(1)->second;
#endif
#ifdef EMPTY_SET
  seen = *shared.set.begin();
#endif
#ifdef LIST
  seen = *std::next(shared.list.begin(), 2);
#endif
}
