#include "workers/forked_pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <system_error>
#include <vector>

#include "base/files.hpp"
#include "base/process.hpp"

namespace heddle::workers {
namespace {

template <typename Byte, typename Transfer>
bool transferAll(Byte* bytes, std::size_t size, Transfer transfer) {
  while (size > 0) {
    const ssize_t count = transfer(bytes, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes += count;
    size -= count;
  }
  return true;
}

// A failure shows at the next receive.
void sendMessage(int socket, const std::string& message) {
  const std::uint64_t size = message.size();
  const std::string framed =
      std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  transferAll(framed.data(), framed.size(), [&](const char* bytes, std::size_t count) {
    return send(socket, bytes, count, MSG_NOSIGNAL);
  });
}

std::optional<std::string> receiveMessage(int socket) {
  const auto take = [&](char* bytes, std::size_t count) { return recv(socket, bytes, count, 0); };
  std::uint64_t size = 0;
  if (!transferAll(reinterpret_cast<char*>(&size), sizeof size, take)) return std::nullopt;
  std::string message(size, '\0');
  return transferAll(message.data(), size, take) ? std::optional(std::move(message)) : std::nullopt;
}

class SocketLink final : public Link {
 public:
  explicit SocketLink(int socket) : socket_(socket) {}

  bool hasMessage() override {
    pollfd wait{socket_, POLLIN, 0};
    return poll(&wait, 1, 0) > 0;
  }
  std::optional<std::string> receive() override { return receiveMessage(socket_); }
  void send(const std::string& message) override { sendMessage(socket_, message); }

 private:
  int socket_;
};

class ForkedPool final : public WorkerPool {
 public:
  ForkedPool(std::size_t most, std::string tokenPipe, std::function<void(Link&)> serve)
      : most_(most), tokenPipe_(std::move(tokenPipe)), serve_(std::move(serve)) {}

  ~ForkedPool() override {
    processes_.clear();
    const std::string borrowed(borrowed_, '+');
    if (borrowed_ != 0) static_cast<void>(write(tokens_.number(), borrowed.data(), borrowed_) > 0);
  }

  std::size_t hire() override {
    const std::size_t allowed = tokenPipe_.empty() ? most_ : 1 + borrow();
    while (allowed > 1 && processes_.size() < allowed) {
      Process process = start();
      if (process.child.id() == 0) {
        most_ = processes_.size();  // the system has no room for more
        break;
      }
      processes_.push_back(std::move(process));
    }
    return processes_.size();
  }

  [[nodiscard]] bool mayGrow() const override { return most_ > 1 && processes_.size() < most_; }

  void send(std::size_t worker, const std::string& message) override {
    Process& process = processes_[worker];
    if (process.child.id() == 0) process = start();
    if (process.child.id() == 0) return unstarted_.push_back(worker);
    sendMessage(process.socket.number(), message);
  }

  std::optional<Message> receive(double seconds) override {
    if (!unstarted_.empty()) {
      const std::size_t worker = unstarted_.back();
      unstarted_.pop_back();
      return Message{worker, std::nullopt};
    }
    std::vector<pollfd> waits;
    waits.reserve(processes_.size());
    for (const Process& process : processes_) waits.push_back({process.socket.number(), POLLIN, 0});
    if (poll(waits.data(), waits.size(), static_cast<int>(std::ceil(seconds * 1000))) <= 0) {
      return std::nullopt;
    }
    do {
      turn_ = (turn_ + 1) % waits.size();
    } while (waits[turn_].revents == 0);
    Message message{turn_, receiveMessage(processes_[turn_].socket.number())};
    if (!message.bytes) processes_[turn_] = {};
    return message;
  }

 private:
  struct Process {
    Descriptor socket;
    Subprocess child;
  };

  std::size_t borrow() {
    if (tokens_.number() < 0)
      tokens_ = Descriptor(open(tokenPipe_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    char token = 0;
    while (1 + borrowed_ < most_ && read(tokens_.number(), &token, 1) == 1) borrowed_++;
    return borrowed_;
  }

  // Gives no child if the system refuses one.
  Process start() try {
    std::pair<Descriptor, Descriptor> sockets = makeSocketPair();
    Subprocess child = Subprocess::fork([&] {
      sockets.first = {};
      for (Process& sibling : processes_) sibling.socket = {};
      SocketLink link(sockets.second.number());
      serve_(link);
      return 0;
    });
    return {std::move(sockets.first), std::move(child)};
  } catch (const std::system_error&) {
    return {};
  }

  std::size_t most_;
  std::string tokenPipe_;
  std::function<void(Link&)> serve_;
  std::vector<Process> processes_;
  std::vector<std::size_t> unstarted_;
  std::size_t turn_ = 0;
  std::size_t borrowed_ = 0;
  Descriptor tokens_;
};

}  // namespace

std::unique_ptr<WorkerPool> makeForkedPool(std::size_t most, const std::string& tokenPipe,
                                           std::function<void(Link&)> serve) {
  return std::make_unique<ForkedPool>(most, tokenPipe, std::move(serve));
}

}  // namespace heddle::workers
