// The argument says how it reaches the library.
#include <cstdio>
#include <string_view>
#include <thread>

#include "prebuilt.hpp"

static Counter counter;

static void use(std::string_view way, Counter& shared) {
  if (way == "virtual") shared.add();
  if (way == "pointer") kIncrement(&shared.value);
}

int main(int /*argc*/, char** argv) {
  const std::string_view way = argv[1];
  if (way == "generator") {
    std::printf("%d\n", answer());
  } else if (way == "threads") {
    runOnTwoThreads([] { counter.value++; });
  } else {
    std::thread other([&] { use(way, counter); });
    use(way, counter);
    other.join();
  }
  return kAnswer - 42;
}
