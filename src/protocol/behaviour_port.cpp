// The process's side of a Behaviour: each thing that it does is recorded, or compared.
#include <fmt/core.h>

#include <csignal>
#include <heddle/protocol/graph.hpp>

#include "protocol/behaviour.hpp"
#include "report/text.hpp"

namespace heddle::protocol::detail {
namespace {

// Unwinds a process that has stopped. Catching it does not revive the process.
struct Stop {};

}  // namespace

[[gnu::always_inline]] inline bool Behaviour::repeats(const Node& label,
                                                      const void* message) const {
  const Node& known = nodes_[expected_];
  if (label.kind != known.kind || label.site.line() != known.site.line()) return false;
  if (label.kind == Node::Kind::Send) {
    return label.to == known.to && label.delivery == known.delivery &&
           label.isReliable == known.isReliable &&
           processTable_.entries[label.to].messages->mayEqual(known.value, message);
  }
  if (label.kind == Node::Kind::Choice) {
    return label.value == known.value && label.accepted == known.accepted;
  }
  return label.mayTimeOut == known.mayTimeOut && label.mayStay == known.mayStay &&
         label.wantsSender == known.wantsSender;
}

// Most events are those of a replay, and inlined this builds no node for them.
[[gnu::always_inline]] inline void Behaviour::emit(const Node& label, const void* message) {
  if (expected_ == kNoNode || !repeats(label, message)) return record(label, message);
  at_ = expected_;
  expected_ = nodes_[at_].child;
}

void Behaviour::record(Node label, const void* message) {
  const std::uint32_t depth = nodes_[at_].depth + 1;
  const bool goesOn = label.kind != Node::Kind::Error && label.kind != Node::Kind::End;
  if (depth > processTable_.maxEvents && goesOn) return failToEnd(label.site);
  if (expected_ != kNoNode) return diverge(label, message);
  // This runs the user's code, which may throw.
  if (message != nullptr) label.value = processTable_.entries[label.to].messages->intern(message);
  label.depth = depth;
  label.parent = at_;
  label.answer = std::exchange(answer_, {});
  at_ = nodes_.size();
  label.sibling = std::exchange(nodes_[label.parent].child, at_);
  nodes_.push_back(label);
}

void Behaviour::end() {
  emit({.kind = Node::Kind::End});
  state_ = State::Stopped;
}

void Behaviour::failToEnd(Site site) {
  fail(
      {FailureKind::nontermination, fmt::format("{} has not ended after {}", name(),
                                                report::counted(processTable_.maxEvents, "event"))},
      site);
}

// Destructors may send and assert while a run is abandoned or unwound.
bool Behaviour::isListening() {
  if (state_ == State::Running) return true;
  if (state_ == State::Suspended) {
    throw std::logic_error(fmt::format("the Context of {} was used while it waits", name()));
  }
  if (state_ == State::Stopped && ++ignored_ > processTable_.maxEvents &&
      std::uncaught_exceptions() == 0) {
    throw Stop{};
  }
  return false;
}

void Behaviour::send(std::int64_t to, const Posting& posting) {
  if (!isListening()) return;
  if (to >= 0 && to < std::ssize(processTable_.entries) && processTable_.entries[to].isSymmetric) {
    return fail({FailureKind::asymmetry,
                 fmt::format("{} sends to {} by its number, but that is a symmetric process",
                             name(), processTable_.entries[to].name)},
                posting.site);
  }
  post(to, posting);
}

void Behaviour::send(Address to, const Posting& posting) {
  if (isListening()) post(AddressBook::processOf(to), posting);
}

void Behaviour::post(std::int64_t to, const Posting& posting) {
  if (to < 0 || to >= std::ssize(processTable_.entries)) {
    return fail({FailureKind::misuse,
                 fmt::format("{} sends to process {}, which does not exist: the last is {}", name(),
                             to, processTable_.entries.size() - 1)},
                posting.site);
  }
  if (posting.delivery > Delivery::mbox) {
    return fail({FailureKind::misuse, name() + " sends with a Delivery that does not exist"},
                posting.site);
  }
  emit({.kind = Node::Kind::Send,
        .delivery = posting.delivery,
        .isReliable = posting.isReliable,
        .to = static_cast<ProcessId>(to),
        .site = posting.site},
       posting.message);
}

void Behaviour::failAssertion(std::string_view message, Site site) {
  if (isListening()) {
    fail({FailureKind::assertion, fmt::format("an assertion of {} failed{}{}", name(),
                                              message.empty() ? "" : ": ", message)},
         site);
  }
  if (state_ == State::Stopped && std::uncaught_exceptions() == 0) throw Stop{};
}

void Behaviour::suspend(Request& request, std::coroutine_handle<> caller) {
  if (state_ != State::Running && !isListening()) return;
  if (request.kind == Request::Kind::Choice && request.choices == 0) {
    return fail({FailureKind::misuse, name() + " chooses from an empty set"}, request.site);
  }
  static constexpr std::array kKinds = {Node::Kind::Receive, Node::Kind::Choice,
                                        Node::Kind::CrashPoint};
  emit({.kind = kKinds[static_cast<std::size_t>(request.kind)],
        .mayTimeOut = request.mayTimeOut,
        .mayStay = request.mayStay,
        .wantsSender = request.wantsSender,
        .value = request.choices,
        .accepted = request.fingerprint,
        .site = request.site});
  if (state_ != State::Running) return;
  state_ = State::Suspended;
  request_ = &request;
  caller_ = caller;
}

void Behaviour::fail(Problem problem, Site site) {
  if (std::exchange(processTable_.trapsAtFailure, false)) std::raise(SIGTRAP);
  problem.process = process_;
  problem.position = positionOf(site);
  problems_.push_back(std::move(problem));
  const bool isReplay = expected_ != kNoNode;
  emit({.kind = Node::Kind::Error,
        .value = static_cast<std::uint32_t>(problems_.size() - 1),
        .site = site});
  if (isReplay) problems_.pop_back();
  state_ = State::Stopped;
}

std::string Behaviour::describe(const Node& label, const void* message) const {
  const bool isPast = &label == &nodes_[expected_];
  const auto verb = [&](const char* present, const char* past) { return isPast ? past : present; };
  const std::string place = fmt::format(" at line {}", label.site.line());
  switch (label.kind) {
    case Node::Kind::Send: {
      const ProcessTable::Entry& to = processTable_.entries[label.to];
      return fmt::format("{} {} to {} ({}){}", verb("sends", "sent"),
                         to.messages->describe(isPast ? to.messages->at(label.value) : message),
                         to.name, to_string(label.delivery), place);
    }
    case Node::Kind::Receive:
      return verb("receives", "received") + place;
    case Node::Kind::Choice: {
      const bool wasChoice = isPast || nodes_[expected_].kind != Node::Kind::Choice;
      return fmt::format("{} from {}{}", verb("chooses", "chose"),
                         report::counted(label.value, wasChoice ? "value" : "other value"), place);
    }
    case Node::Kind::CrashPoint:
      return verb("passes a crash point", "passed a crash point") + place;
    case Node::Kind::Error:
      return fmt::format("{} ({})", verb("fails", "failed"), problems_[label.value].message);
    default:
      return verb("ends", "ended");
  }
}

void Behaviour::diverge(const Node& label, const void* message) {
  diverge(fmt::format("it {}, where before it {}", describe(label, message),
                      describe(nodes_[expected_], nullptr)),
          label.site.line() != 0 ? label.site : nodes_[expected_].site);
}

void Behaviour::diverge(const std::string& difference, Site site) {
  state_ = State::Stopped;
  if (processTable_.trouble) return;
  processTable_.trouble = {FailureKind::divergence,
                           fmt::format("{} behaves differently on replay: {}", name(), difference),
                           process_, positionOf(site)};
}

}  // namespace heddle::protocol::detail
