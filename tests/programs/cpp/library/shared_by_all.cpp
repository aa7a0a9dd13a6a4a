// expect: ok
// reduced: 4
// Threads use libstdc++'s compiled part on objects of their own, and on those that all may share.
// None of that is a race, and only the lock round a new locale's cache adds executions.
#include <array>
#include <cassert>
#include <charconv>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory_resource>
#include <sstream>
#include <system_error>
#include <thread>
#include <unordered_map>

namespace {

void useStreams() {
  std::cout << "text " << 1 << ' ' << 2.5 << ' ' << true << std::endl;
  std::cerr << 3L << '\n';
  std::stringstream text;
  text << std::hex << std::setw(4) << std::setfill('0') << 255 << ' ' << 1.5L << "\nrest of it";
  assert(text.str() == "00ff 1.5\nrest of it");
  int number = 0;
  long double fraction = 0;
  std::string line;
  assert(std::getline(text >> number >> fraction >> std::ws, line));
  assert(number == 255 && fraction == 1.5L && line == "rest of it");
  std::tm time{};
  std::istringstream("2024-02-29") >> std::get_time(&time, "%Y-%m-%d");
  assert(time.tm_mday == 29);
}

struct Thousands : std::numpunct<char> {
  std::string do_grouping() const override { return "\3"; }
};

void useLocale() {
  std::ostringstream text;
  text.imbue(std::locale(std::locale::classic(), new Thousands));
  text << 1234567;
  assert(text.str() == "1,234,567");
}

void useNumbers() {
  std::array<char, 32> digits;
  const auto [end, error] = std::to_chars(digits.begin(), digits.end(), 0.1 + 0.2);
  assert(std::string_view(digits.begin(), end) == "0.30000000000000004");
  double back = 0;
  std::from_chars(digits.begin(), end, back);
  assert(back == 0.1 + 0.2);
}

void useContainers() {
  std::pmr::unsynchronized_pool_resource pool;
  std::pmr::map<int, int> tree(&pool);
  std::pmr::list<int> list(&pool);
  std::unordered_map<std::string, int> table;
  for (int key = 0; key < 40; key++) {
    tree[key * 7 % 40] = table[std::to_string(key)] = key;
    list.push_front(key);
  }
  for (int key = 0; key < 39; key++) tree.erase(key);
  list.sort();
  assert(tree.begin()->first == 39 && list.front() == 0 && table.at("17") == 17);
}

void useExceptions() {
  try {
    std::istringstream text("x");
    text.exceptions(std::ios::failbit);
    int number = 0;
    text >> number;
    assert(false);
  } catch (const std::exception& error) {
    assert(dynamic_cast<const std::system_error*>(&error) != nullptr);
  }
}

void work() {
  useStreams();
  useLocale();
  useNumbers();
  useContainers();
  useExceptions();
  assert((std::filesystem::path("/a/./b") / "../c.txt").lexically_normal() == "/a/c.txt");
}

}  // namespace

int main() {
  std::thread first(work), second(work);
  first.join();
  second.join();
}
