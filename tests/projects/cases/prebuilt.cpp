#include "prebuilt.hpp"

#include <cstdlib>
#include <thread>

void Counter::add() { value++; }

static void increment(int* value) { ++*value; }
void (*const kIncrement)(int*) = increment;
const int kAnswer = 42;

int answer() { return kAnswer; }

void runOnTwoThreads(void (*job)()) {
  std::thread other(job);
  job();
  other.join();
}

[[gnu::constructor]] static void startEarly() {
  if (std::getenv("START_EARLY") != nullptr) runOnTwoThreads([] {});
}
