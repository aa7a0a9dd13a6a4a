#include "workers/forked_pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <vector>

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
    for (Process& process : processes_) end(process);
    if (tokens_ < 0) return;
    const std::string borrowed(borrowed_, '+');
    [[maybe_unused]] const ssize_t written = write(tokens_, borrowed.data(), borrowed.size());
    close(tokens_);
  }

  std::size_t hire() override {
    const std::size_t allowed = tokenPipe_.empty() ? most_ : 1 + borrow();
    while (allowed > 1 && processes_.size() < allowed) {
      const Process process = start();
      if (process.id < 0) {
        most_ = processes_.size();  // the system has no room for more
        break;
      }
      processes_.push_back(process);
    }
    return processes_.size();
  }

  [[nodiscard]] bool mayGrow() const override { return most_ > 1 && processes_.size() < most_; }

  void send(std::size_t worker, const std::string& message) override {
    Process& process = processes_[worker];
    if (process.id < 0) process = start();
    if (process.id < 0) return unstarted_.push_back(worker);
    sendMessage(process.socket, message);
  }

  std::optional<Message> receive(double seconds) override {
    if (!unstarted_.empty()) {
      const std::size_t worker = unstarted_.back();
      unstarted_.pop_back();
      return Message{worker, std::nullopt};
    }
    std::vector<pollfd> waits;
    waits.reserve(processes_.size());
    for (const Process& process : processes_) waits.push_back({process.socket, POLLIN, 0});
    if (poll(waits.data(), waits.size(), static_cast<int>(std::ceil(seconds * 1000))) <= 0) {
      return std::nullopt;
    }
    do {
      turn_ = (turn_ + 1) % waits.size();
    } while (waits[turn_].revents == 0);
    Message message{turn_, receiveMessage(processes_[turn_].socket)};
    if (!message.bytes) end(processes_[turn_]);
    return message;
  }

 private:
  struct Process {
    pid_t id = -1;
    int socket = -1;
  };

  std::size_t borrow() {
    if (tokens_ < 0) tokens_ = open(tokenPipe_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    char token = 0;
    while (1 + borrowed_ < most_ && tokens_ >= 0 && read(tokens_, &token, 1) == 1) borrowed_++;
    return borrowed_;
  }

  Process start() {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) return {};
    std::signal(SIGCHLD, SIG_DFL);  // if it came to us ignored, a dead child's id could be reused
    std::fflush(nullptr);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
      close(sockets[0]);
      becomeWorker(parent, sockets[1]);
    }
    close(sockets[1]);
    if (child > 0) return {child, sockets[0]};
    close(sockets[0]);
    return {};
  }

  [[noreturn]] void becomeWorker(pid_t parent, int socket) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(0);
    for (const Process& sibling : processes_) close(sibling.socket);
    SocketLink link(socket);
    serve_(link);
    _exit(0);
  }

  static void end(Process& process) {
    if (process.id < 0) return;
    kill(process.id, SIGKILL);
    while (waitpid(process.id, nullptr, 0) < 0 && errno == EINTR) {
    }
    close(process.socket);
    process = {};
  }

  std::size_t most_;
  std::string tokenPipe_;
  std::function<void(Link&)> serve_;
  std::vector<Process> processes_;
  std::vector<std::size_t> unstarted_;
  std::size_t turn_ = 0;
  std::size_t borrowed_ = 0;
  int tokens_ = -1;
};

}  // namespace

std::unique_ptr<WorkerPool> makeForkedPool(std::size_t most, const std::string& tokenPipe,
                                           std::function<void(Link&)> serve) {
  return std::make_unique<ForkedPool>(most, tokenPipe, std::move(serve));
}

}  // namespace heddle::workers
