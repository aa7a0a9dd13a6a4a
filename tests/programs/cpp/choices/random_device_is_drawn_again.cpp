// expect: ok
// says: each outcome of its first small picks
// Drawing until the number is a multiple of sixteen ends with probability one.
#include <random>
#include <thread>

int main() {
  std::thread t([] {
    std::random_device device;
    while (device() % 16 != 0) {
    }
  });
  t.join();
}
