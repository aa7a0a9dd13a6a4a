#include "workers/cluster.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>

#include "workers/clock.hpp"
#include "workers/mpi_plugin.hpp"

namespace heddle::workers {
namespace {

// A dismissal is answered by another, after which the worker sends nothing.
enum Tag : std::uint8_t { kMessage, kDismissal };

struct Received {
  MpiEnvelope from;
  std::string bytes;
};

void sendTo(const MpiPlugin& mpi, int rank, Tag tag, const std::string& bytes = {}) {
  mpi.send({rank, tag, static_cast<int>(bytes.size())}, bytes.data());
}

// MPI's own waiting spins, which would take a core from a working rank.
std::optional<Received> receiveWithin(const MpiPlugin& mpi, double seconds) {
  constexpr unsigned kLongestNap = 500;  // microseconds
  const double end = now() + seconds;
  Received received{};
  for (unsigned nap = 1; !mpi.probe(&received.from); nap = std::min(2 * nap, kLongestNap)) {
    if (now() > end) return std::nullopt;
    usleep(nap);
  }
  received.bytes.resize(received.from.size);
  mpi.receive(received.from, received.bytes.data());
  return received;
}

class MpiPool final : public WorkerPool {
 public:
  MpiPool(const MpiPlugin& mpi, int ranks) : mpi_(mpi), ranks_(ranks) {}

  ~MpiPool() override {
    for (int rank = 1; rank < ranks_; rank++) sendTo(mpi_, rank, kDismissal);
    for (int left = ranks_ - 1; left > 0;) {
      if (receiveWithin(mpi_, HUGE_VAL)->from.tag == kDismissal) left--;
    }
    mpi_.stop();
  }

  std::size_t hire() override {
    isHired_ = true;
    return ranks_ - 1;
  }
  [[nodiscard]] bool mayGrow() const override { return !isHired_; }

  void send(std::size_t worker, const std::string& message) override {
    sendTo(mpi_, static_cast<int>(worker) + 1, kMessage, message);
  }
  std::optional<Message> receive(double seconds) override {
    std::optional<Received> received = receiveWithin(mpi_, seconds);
    if (!received) return std::nullopt;
    return Message{static_cast<std::size_t>(received->from.rank - 1), std::move(received->bytes)};
  }

 private:
  const MpiPlugin& mpi_;
  int ranks_;
  bool isHired_ = false;
};

class MpiLink final : public Link {
 public:
  explicit MpiLink(const MpiPlugin& mpi) : mpi_(mpi) {}

  ~MpiLink() override {
    sendTo(mpi_, 0, kDismissal);
    mpi_.stop();
  }

  bool hasMessage() override {
    MpiEnvelope from{};
    return mpi_.probe(&from);
  }
  std::optional<std::string> receive() override {
    Received received = *receiveWithin(mpi_, HUGE_VAL);
    if (received.from.tag == kDismissal) return std::nullopt;
    return std::move(received.bytes);
  }
  void send(const std::string& message) override { sendTo(mpi_, 0, kMessage, message); }

 private:
  const MpiPlugin& mpi_;
};

const MpiPlugin& loadPlugin(const std::filesystem::path& file) {
  if (file.has_parent_path() && !exists(file)) {
    throw std::runtime_error(
        "this Heddle was built without MPI; install libopenmpi-dev and build it again, or give "
        "each task a --shard");
  }
  // Open MPI's own plug-ins look for its symbols globally.
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* plugin = library != nullptr ? dlsym(library, kMpiPluginSymbol) : nullptr;
  if (plugin == nullptr) throw std::runtime_error(fmt::format("cannot load MPI: {}", dlerror()));
  return *static_cast<const MpiPlugin*>(plugin);
}

}  // namespace

bool isLaunchedAsRank() {
  constexpr std::array kSizes = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  return std::ranges::any_of(kSizes, [](const char* variable) {
    const char* size = std::getenv(variable);
    return size != nullptr && std::strtol(size, nullptr, 10) > 1;
  });
}

Membership joinCluster(const std::filesystem::path& libraryFolder, std::uint64_t search) {
  const MpiPlugin& mpi = loadPlugin(libraryFolder / kMpiPluginFile);
  // MPI's threads inherit the mask, and must not take the signals that are meant for this one.
  sigset_t held;
  sigset_t previous;
  sigemptyset(&held);
  for (const int signal : {SIGVTALRM, SIGINT, SIGTERM}) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &previous);
  int rank = 0;
  int ranks = 0;
  mpi.start(&rank, &ranks);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);

  const bool agree = mpi.allHave(search);
  if (!agree || ranks == 1) mpi.stop();
  if (!agree) throw std::runtime_error("the ranks differ in their programs, settings or Heddle");
  if (ranks == 1) {
    throw std::runtime_error(
        "this is one of several tasks, but MPI cannot reach the others; try `srun --mpi=pmix`, or "
        "give each task a --shard");
  }
  if (rank == 0) return {.pool = std::make_unique<MpiPool>(mpi, ranks)};
  return {.link = std::make_unique<MpiLink>(mpi)};
}

}  // namespace heddle::workers
