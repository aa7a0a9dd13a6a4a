// expect: ok
// expect: out-of-bounds
// args: -DFAULT=front
// expect: out-of-bounds
// args: -DFAULT=back
// expect: ok
// args: -DFAULT=front --allow array-index
// A deque keeps the storage of a popped element, and may grow over it again in many ways.
#include <cassert>
#include <deque>
#include <queue>
#include <string>
#include <thread>

template <typename T>
void growAgain(const T& value) {
  std::deque<T> items(6, value);
  const std::deque<T> more(9, value);
  const auto shrink = [&] {
    for (const T& item : items) assert(item == value);
    items.pop_front();
    items.pop_front();
    items.pop_back();
    items.pop_back();
  };
  shrink();
  items.push_front(value);
  items.push_front(T(value));
  items.push_back(value);
  items.emplace_back(value);
  shrink();
  items.insert(items.begin(), 3, value);
  items.resize(8, value);
  shrink();
  items.insert(items.begin() + 1, value);
  items.insert(items.end() - 1, more.begin(), more.end());
  shrink();
  items = more;
  shrink();
  items.clear();
  for (int i = 0; i < 40; i++) items.push_front(value);
  while (items.size() > 4) shrink();
  items.assign(20, value);
  shrink();
  items.shrink_to_fit();
}

int main() {
  growAgain('a');
  growAgain(std::string("text"));
  std::queue<int> queue({1, 2});
  std::deque<int> stack{1, 2};
  [[maybe_unused]] const int& front = queue.front();
  [[maybe_unused]] const int& back = stack.back();
  std::thread([&] {
    queue.pop();
    stack.pop_back();
  }).join();
  queue.push(3);
#ifdef FAULT
  return FAULT == 7;
#endif
}
