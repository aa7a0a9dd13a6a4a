// What one process does after each history, as a tree that grows when the search asks.
//
// A process is deterministic, so its coroutine runs only to answer a question that is new: what
// follows this result, or whether this receive accepts that message. It is then replayed to that
// very place, so a predicate sees the locals as they were there. Each replay is compared with the
// tree.
#pragma once

#include <heddle/protocol/system.hpp>
#include <unordered_map>

#include "graph/message_graph.hpp"
#include "protocol/problem.hpp"

namespace heddle::protocol {

using messages::kNoNode;
using messages::NodeId;
using messages::ProcessId;

// What the processes of one worker have in common.
struct ProcessTable {
  struct Entry {
    std::string name;
    Address address;
    bool isSymmetric = false;
    std::unique_ptr<detail::Messages> messages;
  };

  std::vector<Entry> entries;
  std::uint32_t maxEvents = 0;
  bool trapsAtFailure = false;  // for a debugger
  // Once this is set, no answer means anything, and the search must end.
  std::optional<Problem> trouble;
};

// What an event gave its process.
struct Answer {
  std::uint32_t value = 0;  // a choice, or 1 + the number of a message, or 0 for a timeout
  ProcessId sender = 0;     // only if the process asked

  friend bool operator==(Answer, Answer) = default;
};

struct Node {
  enum class Kind : std::uint8_t { Start, Send, Receive, Choice, CrashPoint, Error, End };

  Kind kind = Kind::End;
  Delivery delivery = Delivery::asyn;
  bool isReliable = false;
  bool mayTimeOut = false;
  bool mayStay = false;
  bool wantsSender = false;
  ProcessId to = 0;
  std::uint32_t value = 0;  // the number of a message or of a problem, or how many choices
  std::uint32_t depth = 0;  // the events up to this one
  NodeId parent = kNoNode;
  NodeId child = kNoNode;  // the newest. A send has just one
  NodeId sibling = kNoNode;
  Answer answer;  // the parent's
  // A receive's verdicts on the first 64 messages. A choice keeps its fingerprint in the second.
  std::uint64_t asked = 0;
  std::uint64_t accepted = 0;
  detail::Site site;
};

namespace detail {

class Behaviour final : Port {
 public:
  static constexpr NodeId kStart = 0;
  static constexpr NodeId kEnded = 1;

  Behaviour(ProcessTable& processTable, ProcessId process, const Member& member);
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;
  ~Behaviour() { abandon(); }

  // Any other call may move the nodes.
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] const Problem& problemAt(NodeId node) const {
    return problems_[nodes_[node].value];
  }
  [[nodiscard]] std::size_t size() const { return nodes_.size() + verdicts_.size(); }

  [[nodiscard]] NodeId follow(NodeId node, Answer answer) {
    // Past that, a second node for the same history is cheaper than the search for the first.
    constexpr int kMostSiblings = 64;
    NodeId child = nodes_[node].child;
    for (int tries = 0; child != kNoNode && tries < kMostSiblings; tries++) {
      if (nodes_[child].answer == answer) return child;
      child = nodes_[child].sibling;
    }
    return grow(node, answer);
  }
  [[nodiscard]] bool accepts(NodeId node, std::uint32_t message) {
    const Node& receive = nodes_[node];
    if (message < 64 && (receive.asked >> message & 1) != 0) {
      return (receive.accepted >> message & 1) != 0;
    }
    return ask(node, message);
  }
  [[nodiscard]] const std::vector<std::string>& choicesAt(NodeId node);

  // Replays the process from its start, only to compare it with the tree.
  void audit(NodeId node);
  void forget();

 private:
  enum class State : std::uint8_t { Suspended, Running, Stopped, Abandoning };

  void send(std::int64_t to, const Posting& posting) override;
  void send(Address to, const Posting& posting) override;
  void failAssertion(std::string_view message, Site site) override;
  void suspend(Request& request, std::coroutine_handle<> caller) override;
  [[nodiscard]] Address address() const override { return processTable_.entries[process_].address; }

  [[nodiscard]] const std::string& name() const { return processTable_.entries[process_].name; }
  [[nodiscard]] NodeId grow(NodeId node, Answer answer);
  [[nodiscard]] bool ask(NodeId node, std::uint32_t message);
  [[nodiscard]] bool evaluate(std::uint32_t message);
  [[nodiscard]] bool moveTo(NodeId node, bool checksPredicates = false);
  void checkPredicate();
  void resume(Answer answer, NodeId expected);
  void abandon();

  [[nodiscard]] bool isListening();
  void post(std::int64_t to, const Posting& posting);
  void emit(const Node& label, const void* message = nullptr);
  void record(Node label, const void* message);
  void end();
  [[gnu::cold]] void failToEnd(Site site);
  [[gnu::cold]] void fail(Problem problem, Site site);
  [[nodiscard]] bool repeats(const Node& label, const void* message) const;
  [[nodiscard]] std::string describe(const Node& label, const void* message) const;
  [[gnu::cold]] void diverge(const Node& label, const void* message);
  [[gnu::cold]] void diverge(const std::string& difference, Site site);

  ProcessTable& processTable_;
  ProcessId process_;
  Starter start_;

  std::vector<Node> nodes_;
  std::vector<Problem> problems_;
  std::unordered_map<std::uint64_t, bool> verdicts_;  // on later messages, by node and message
  std::unordered_map<NodeId, std::vector<std::string>> choices_;

  // The one run that is alive.
  std::optional<Process> run_;
  State state_ = State::Stopped;
  NodeId at_ = kNoNode;
  Request* request_ = nullptr;
  std::coroutine_handle<> caller_;
  Answer answer_;              // for the next new node
  NodeId expected_ = kNoNode;  // in a replay, the next node
  std::uint32_t ignored_ = 0;  // sends since it stopped
  std::vector<NodeId> path_;
};

}  // namespace detail
}  // namespace heddle::protocol
