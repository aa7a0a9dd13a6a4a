// expect: assertion
// args: -DNAME=hashed
// expect: assertion
// args: -DNAME=streamed
// expect: assertion
// args: -DNAME=ofLocal
// expect: assertion
// args: -DNAME=ofThreadLocal
// expect: assertion
// args: -DNAME=ofBlock
// A joined thread's id, stack, variables and blocks may all come back in the next thread.
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <sstream>
#include <string>
#include <thread>

static auto hashed() { return std::hash<std::thread::id>{}(std::this_thread::get_id()); }

static std::string streamed() {
  std::ostringstream text;
  text << std::this_thread::get_id();
  return text.str();
}

static auto ofLocal() {
  const int context = 0;
  const auto address = reinterpret_cast<std::uintptr_t>(&context);
  return address;
}

static auto ofThreadLocal() {
  static thread_local int context;
  return &context;
}

static std::string ofBlock() {
  char text[32];
  std::snprintf(text, sizeof text, "%p", static_cast<void*>(std::make_unique<long>().get()));
  return text;
}

int main() {
  decltype(NAME()) names[2];
  for (auto& name : names) std::thread([&] { name = NAME(); }).join();
  assert(names[0] != names[1]);
}
