#include "workers/thread_pool.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace heddle::workers {
namespace {

template <typename Item>
class Mailbox {
 public:
  void put(Item item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    hasGrown_.notify_one();
  }
  [[nodiscard]] bool hasItem() {
    const std::scoped_lock lock(mutex_);
    return !items_.empty();
  }
  // Whether there is an item within that time.
  [[nodiscard]] bool await(double seconds) {
    std::unique_lock lock(mutex_);
    return hasGrown_.wait_for(lock, std::chrono::duration<double>(seconds),
                              [&] { return !items_.empty(); });
  }
  [[nodiscard]] Item take() {
    std::unique_lock lock(mutex_);
    hasGrown_.wait(lock, [&] { return !items_.empty(); });
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  std::mutex mutex_;
  std::condition_variable hasGrown_;
  std::deque<Item> items_;
};

struct Reply {
  WorkerPool::Message message;
  std::exception_ptr exception;
};

class ThreadLink final : public Link {
 public:
  ThreadLink(std::size_t worker, Mailbox<Reply>& replies) : worker_(worker), replies_(replies) {}

  bool hasMessage() override { return requests_.hasItem(); }
  std::optional<std::string> receive() override { return requests_.take(); }
  void send(const std::string& message) override { replies_.put({{worker_, message}}); }

  // No message dismisses the worker.
  void deliver(std::optional<std::string> message) { requests_.put(std::move(message)); }

 private:
  std::size_t worker_;
  Mailbox<Reply>& replies_;
  Mailbox<std::optional<std::string>> requests_;
};

class ThreadPool final : public WorkerPool {
 public:
  ThreadPool(std::size_t count, std::function<void(std::size_t, Link&)> serve)
      : count_(count), serve_(std::move(serve)) {}

  ~ThreadPool() override {
    for (ThreadLink& link : links_) link.deliver(std::nullopt);
  }

  std::size_t hire() override {
    while (threads_.size() < count_) {
      const std::size_t worker = threads_.size();
      threads_.emplace_back([this, worker, link = &links_.emplace_back(worker, replies_)] {
        try {
          serve_(worker, *link);
        } catch (...) {
          replies_.put({{worker}, std::current_exception()});
        }
      });
    }
    return count_;
  }

  [[nodiscard]] bool mayGrow() const override { return false; }

  void send(std::size_t worker, const std::string& message) override {
    links_[worker].deliver(message);
  }

  std::optional<Message> receive(double seconds) override {
    if (!replies_.await(seconds)) return std::nullopt;
    Reply reply = replies_.take();
    if (reply.exception) std::rethrow_exception(reply.exception);
    return std::move(reply.message);
  }

 private:
  std::size_t count_;
  std::function<void(std::size_t, Link&)> serve_;
  Mailbox<Reply> replies_;
  std::deque<ThreadLink> links_;
  std::vector<std::jthread> threads_;  // last, so that they are joined before the rest goes
};

}  // namespace

std::unique_ptr<WorkerPool> makeThreadPool(std::size_t count,
                                           std::function<void(std::size_t, Link&)> serve) {
  return std::make_unique<ThreadPool>(count, std::move(serve));
}

}  // namespace heddle::workers
