// expect: ok
// args: --entry correctUses
// expect: use-after-free
// args: --entry keptByWeakPointer
// expect: use-after-free
// args: --entry threadLocalsInWrongOrder
// The storage of these objects outlasts their destructors.
#include <cassert>
#include <memory>
#include <thread>
#include <vector>

struct Node : std::enable_shared_from_this<Node> {
  int value = 1;
};

static std::vector<int>& buffer() {
  thread_local std::vector<int> values{1, 2};
  return values;
}

struct Flusher {
  ~Flusher() { assert(buffer().size() == 2); }
};

static void flushAtExit() { thread_local Flusher flusher; }

void correctUses() {
  auto node = std::make_shared<Node>();
  const std::weak_ptr<Node> watcher = node;
  std::jthread other([own = std::move(node)]() mutable {
    buffer();
    flushAtExit();
    own.reset();
  });
  if (const auto alive = watcher.lock()) assert(alive->value == 1);
}

void keptByWeakPointer() {
  auto node = std::make_shared<Node>();
  const std::weak_ptr<Node> watcher = node;
  const Node* raw = node.get();
  std::thread([own = std::move(node)]() mutable { own.reset(); }).join();
  assert(raw->value == 1);
}

void threadLocalsInWrongOrder() {
  std::thread([] {
    flushAtExit();
    buffer();
  }).join();
}
