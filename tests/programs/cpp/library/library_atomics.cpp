// libstdc++'s machine code synchronises with atomic operations of its own.
// expect: ok
// args: -DWAY=copyException
// expect: ok
// args: -DWAY=rethrow
// expect: ok
// args: -DWAY=publishResource
// expect: assertion
// args: -DWAY=missResource
// expect: ok
// args: -DWAY=shareLocale
// expect: ok
// args: -DWAY=sharePool
#include <cassert>
#include <locale>
#include <memory>
#include <memory_resource>
#include <sstream>
#include <stdexcept>
#include <thread>

void copyException() {
  auto error = std::make_unique<std::runtime_error>("disk is full");
  std::jthread reporter([copy = *error] { assert(std::runtime_error(copy).what()[0] == 'd'); });
  assert(error->what()[1] == 'i');
  error.reset();
}

void rethrow() {
  const auto handle = [](std::exception_ptr error) {
    try {
      std::rethrow_exception(std::move(error));
    } catch (const std::logic_error& caught) {
      assert(caught.what()[0] == 'n');
    }
  };
  auto error = std::make_exception_ptr(std::logic_error("no"));
  std::jthread other(handle, error);
  handle(std::move(error));
}

struct Tagged : std::pmr::monotonic_buffer_resource {
  int tag = 0;
} arena;

void install() {
  arena.tag = 5;
  std::pmr::set_default_resource(&arena);
}

void publishResource() {
  std::jthread installer(install);
  if (std::pmr::get_default_resource() == &arena) assert(arena.tag == 5);
}

void missResource() {
  std::jthread installer(install);
  assert(std::pmr::get_default_resource() != &arena);
}

struct Comma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

// Its first use fills a cache that both threads then read.
void shareLocale() {
  const std::locale comma(std::locale::classic(), new Comma);
  const auto print = [&] {
    std::ostringstream text;
    text.imbue(comma);
    text << 1.5;
    assert(text.str() == "1,5");
  };
  std::jthread other(print);
  print();
}

void sharePool() {
  std::pmr::synchronized_pool_resource pool;
  const auto use = [&] {
    void* block = pool.allocate(32);
    *static_cast<char*>(block) = 1;
    pool.deallocate(block, 32);
  };
  std::jthread other(use);
  use();
}

int main() { WAY(); }
