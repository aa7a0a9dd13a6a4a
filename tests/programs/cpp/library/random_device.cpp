// expect: ok
// says: random numbers
// The device draws from the model, whichever source is named, so every replay sees the same
// numbers.
#include <atomic>
#include <cassert>
#include <random>
#include <stdexcept>
#include <thread>

int main() {
  try {
    std::random_device unknown("dice");
    assert(false);
  } catch (const std::runtime_error&) {
  }
  std::atomic<int> total{0};
  const auto work = [&](const char* source) {
    std::random_device device(source);
    assert(device.entropy() > 0);
    if (device() % 2 == 0) total.load();
    total++;
  };
  std::thread other(work, "rdrand");
  work("/dev/urandom");
  other.join();
  assert(total == 2);
}
