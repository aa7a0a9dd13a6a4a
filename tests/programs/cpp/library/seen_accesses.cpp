// Each fault is in an access that libstdc++'s machine code makes. The argument picks it.
// expect: race
// args: -DWAY=extract
// says: `limit`
// expect: race
// args: -DWAY=hash
// expect: race
// args: -DWAY=pool
// expect: race
// args: -DWAY=redirect
// says: `std::cout+
// expect: use-after-free
// args: -DWAY=dangle
// expect: out-of-bounds
// args: -DWAY=overflow
// expect: crash
// args: -DWAY=null
// says: null pointer
#include <charconv>
#include <iostream>
#include <memory>
#include <memory_resource>
#include <sstream>
#include <thread>

template <typename First, typename Second>
void together(First first, Second second) {
  std::thread other(first);
  second();
  other.join();
}

double limit = 1;

void extract() {
  std::istringstream text("2.5");
  together([&] { text >> limit; }, [] { return limit > 2; });
}

void hash() {
  std::string key = "alpha";
  together([&] { key[0] = 'A'; }, [&] { return std::hash<std::string>{}(key); });
}

void pool() {
  std::pmr::unsynchronized_pool_resource blocks;
  blocks.deallocate(blocks.allocate(32), 32);
  const auto take = [&] { return blocks.allocate(32); };
  together(take, take);
}

void redirect() {
  together([] { std::cout.rdbuf(std::cerr.rdbuf()); }, [] { std::cout << 1; });
}

void dangle() {
  auto number = std::make_unique<long>();
  long& place = *number;
  number.reset();
  std::istringstream("1") >> place;
}

void overflow() {
  const auto digits = std::make_unique<char[]>(2);
  std::to_chars(digits.get(), digits.get() + 16, 1.5);
}

void null() {
  std::ostream* nowhere = nullptr;
  nowhere->flush();
}

int main() { WAY(); }
