// Uses much of the runtime: libstdc++'s machine code, thread-locals, a condition, a contested
// reference count, the environment, and large globals.
#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

std::mutex mutex;
std::condition_variable changed;
std::string message;
thread_local int visits;
char large[1 << 16];

int main() {
  if (visits++ != 0 || std::getenv("HANDED_OVER") != nullptr || large[30000]++ != 0) return 1;
  setenv("HANDED_OVER", "1", 1);
  auto text = std::make_shared<std::string>("a text too long to lie inside its string");
  std::thread sender([text] {
#ifndef UNLOCKED
    const std::lock_guard lock(mutex);
#endif
    message = *text;
    changed.notify_one();
  });
  text.reset();
  {
    std::unique_lock lock(mutex);
    changed.wait(lock, [] { return !message.empty(); });
  }
  sender.join();
  std::cout << message << '\n';
}
