// Runs a client on the program's own threads.
//
// The choice of a client is an event. So one search covers them all, smallest first, and its
// workers, shards, checkpoints and resume files need to know nothing of clients.
#pragma once

#include <array>
#include <string_view>

#include "analyses/linearizability.hpp"
#include "modes/lin/plan.hpp"
#include "runtime/core/observers.hpp"

namespace heddle::runtime::lin {

// The structure under test. It lives on a fiber's stack, so it may own no memory. Its calls and
// its contents go to writeResult.
class Subject {
 public:
  virtual void perform(const Client::Call& call, bool onModel) const = 0;
  virtual void showContents(const Client& client, bool onModel) const = 0;
  virtual void destroy() const = 0;

 protected:
  ~Subject() = default;
};

// Returns only if the plan is not an adapter's, in the one execution that goes on with the test.
void runSomeClient(const Plan& plan, const Subject& subject);
// Returns how much the thread has written in all.
std::size_t writeResult(std::string_view text);
void noteHeldIds(std::uint64_t held, std::int64_t count);

// While this is set, runs make these calls one at a time in place of a client.
struct Rehearsal {
  const Client* client = nullptr;
  analyses::Sequence sequence;
  // Where the client would be chosen. Without it, in the first check that a run reaches.
  std::optional<std::pair<ThreadId, Step>> place;
};
void setRehearsal(const Rehearsal* rehearsal);

// The state of the current run, or of the latest.
struct ClientRun {
  struct Text {
    ThreadId thread{};
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };
  struct Call {
    analyses::CallSpan span;
    Text result;
    bool hasBegun = false;
    bool hasReturned = false;
  };

  const Plan* plan = nullptr;
  const Client* client = nullptr;
  const Subject* subject = nullptr;
  ThreadId owner{};
  Step choice = 0;  // the owner's step that chose the client
  std::array<Call, analyses::kMostSetUpCalls + analyses::kMostConcurrentCalls> calls;
  std::array<ThreadId, analyses::kMostConcurrentCalls> threads{};
  Text contents;
  std::uint64_t held = 0;
  std::int64_t count = 0;
  bool isOwnerAlone = false;
  bool hasEnded = false;

  void observe(Observation& observation) const;
};
// Null unless the run has begun a client or a rehearsal.
[[nodiscard]] const ClientRun* clientRun();

void attachClients(Observers& observers);

}  // namespace heddle::runtime::lin
