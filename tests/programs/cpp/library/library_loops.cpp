// What libstdc++'s machine code writes decides whether a loop is only waiting.
// expect: assertion
// args: -DWAY=parse
// says: code < 10
// expect: ok
// args: -DWAY=poll
#include <atomic>
#include <cassert>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <thread>

// Only the stream changes from one iteration to the next.
void parse() {
  std::jthread parser([] {
    std::istringstream commands("1 1 1 99");
    for (int code; commands >> code;) assert(code < 10);
  });
}

// Neither the output nor an exception that is caught changes anything.
void poll() {
  std::atomic<bool> ready{false};
  std::jthread setter([&] { ready = true; });
  for (;;) {
    try {
      if (ready) break;
      throw std::runtime_error("not yet");
    } catch (const std::exception& error) {
      std::cout << error.what() << ' ' << 1 << std::endl;
    }
  }
}

int main() { WAY(); }
