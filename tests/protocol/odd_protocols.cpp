// Protocols that go wrong in each way, for main_test.py.
#include <unistd.h>

#include <csignal>
#include <heddle/protocol.hpp>
#include <thread>

using namespace heddle::protocol;

int main(int argc, char** argv) {
  std::string kind;
  int runs = 0;
  const pid_t first = getpid();
  const auto body = [&](Context<std::string>& c) -> Process {
    const std::string escape = "\x1b[2J";
    c.send(kind == "misaddresses" ? 1 : 0, kind == "diverges" ? std::to_string(runs++) : escape);
    co_await c.recv();
    if (kind == "throws") throw std::runtime_error(escape);
    if (kind == "exits") std::exit(0);
    if (kind == "aborts") std::abort();
    if (kind == "traps") std::raise(SIGILL);
    if (kind == "traps-in-a-worker") {
      for (int round = 0; round < 40; round++) co_await c.choose(2);
      if (getpid() != first) std::raise(SIGILL);
    }
    while (kind == "never-ends") c.send(0, "again");
    for (std::vector<std::string> hoard; kind == "grows" && hoard.size() < 1024;) {
      hoard.emplace_back(1 << 20, 'x');
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    while (kind == "hangs") std::this_thread::sleep_for(std::chrono::seconds(1));
  };
  const auto build = [&] {
    if (kind == "cannot-be-built") throw std::runtime_error("no such system");
    System<std::string> system;
    system.add(body).named("\x1b[1m");
    return system;
  };
  return run(argc, argv, build, {.options = {{"--kind", &kind}}});
}
