// The search's side of a Behaviour. behaviour_port.cpp has the process's.
#include "protocol/behaviour.hpp"

#include <fmt/core.h>

#include <bit>

namespace heddle::protocol::detail {

Behaviour::Behaviour(ProcessTable& processTable, ProcessId process, const Member& member)
    : processTable_(processTable), process_(process), start_(member.connect(*this)) {
  forget();
}

void Behaviour::forget() {
  abandon();
  nodes_.assign({{.kind = Node::Kind::Start}, {.kind = Node::Kind::End}});
  problems_.clear();
  verdicts_.clear();
  choices_.clear();
}

void Behaviour::abandon() {
  state_ = State::Abandoning;
  run_.reset();
  state_ = State::Suspended;
  at_ = kStart;
}

// Runs the process up to its next request, or its end.
[[gnu::always_inline]] inline void Behaviour::resume(Answer answer, NodeId expected) {
  answer_ = answer;
  expected_ = expected;
  ignored_ = 0;
  state_ = State::Running;
  try {
    if (at_ == kStart) {
      caller_ = run_.emplace(start_()).handle_;
    } else if (request_->kind == Request::Kind::Receive) {
      const Messages& inbox = *processTable_.entries[process_].messages;
      request_->message = answer.value == 0 ? nullptr : inbox.at(answer.value - 1);
      request_->sender = processTable_.entries[answer.sender].address;
    } else {
      request_->choice = answer.value;
    }
    caller_.resume();
    if (state_ != State::Running) return;
    if (run_->handle_.done()) {
      run_->await_resume();
      end();
    } else {
      fail({FailureKind::misuse, name() + " awaited something that is no part of this library"},
           nodes_[at_].site);
    }
  } catch (...) {
    // An exception has no place, so the last event's stands in.
    if (state_ == State::Running) fail(describeException(name()), nodes_[at_].site);
  }
}

NodeId Behaviour::grow(NodeId node, Answer answer) {
  if (!moveTo(node)) return kEnded;
  resume(answer, kNoNode);
  return processTable_.trouble ? kEnded : nodes_[node].child;
}

// Leaves the run suspended at the node, or past it if it is a send.
bool Behaviour::moveTo(NodeId node, bool checksPredicates) {
  if (processTable_.trouble) return false;
  path_.clear();
  for (NodeId step = node; step != at_; step = nodes_[step].parent) {
    if (step == kStart) {
      abandon();
      break;
    }
    if (nodes_[nodes_[step].parent].kind != Node::Kind::Send) path_.push_back(step);
  }
  for (; !path_.empty() && !processTable_.trouble; path_.pop_back()) {
    resume(nodes_[path_.back()].answer, path_.back());
    if (checksPredicates) checkPredicate();
  }
  return !processTable_.trouble;
}

bool Behaviour::evaluate(std::uint32_t message) {
  const Messages& inbox = *processTable_.entries[process_].messages;
  try {
    return request_->accepts(inbox.at(message));
  } catch (...) {
    processTable_.trouble = describeException(
        fmt::format("given {}, a predicate of {}", inbox.describe(inbox.at(message)), name()));
    processTable_.trouble->process = process_;
    processTable_.trouble->position = positionOf(nodes_[at_].site);
    return false;
  }
}

bool Behaviour::ask(NodeId node, std::uint32_t message) {
  const std::uint64_t key = std::uint64_t{node} << 32 | message;
  if (message >= 64) {
    if (const auto known = verdicts_.find(key); known != verdicts_.end()) return known->second;
  }
  if (processTable_.trouble || (at_ != node && !moveTo(node))) return false;
  const bool verdict = evaluate(message);
  if (message >= 64) return verdicts_[key] = verdict;
  nodes_[node].asked |= std::uint64_t{1} << message;
  nodes_[node].accepted |= std::uint64_t{verdict} << message;
  return verdict;
}

const std::vector<std::string>& Behaviour::choicesAt(NodeId node) {
  std::vector<std::string>& texts = choices_[node];
  if (!texts.empty()) return texts;
  const bool isThere = moveTo(node);
  for (std::uint32_t choice = 0; choice < nodes_[node].value; choice++) {
    texts.push_back(isThere ? request_->describe(choice) : fmt::format("#{}", choice));
  }
  return texts;
}

void Behaviour::audit(NodeId node) {
  abandon();
  static_cast<void>(moveTo(node, /*checksPredicates=*/true));
}

void Behaviour::checkPredicate() {
  const Node receive = nodes_[at_];
  if (receive.kind != Node::Kind::Receive) return;
  for (std::uint64_t left = receive.asked; left != 0 && !processTable_.trouble; left &= left - 1) {
    const int message = std::countr_zero(left);
    const bool verdict = evaluate(message);
    if (verdict == ((receive.accepted >> message & 1) != 0)) continue;
    const Messages& inbox = *processTable_.entries[process_].messages;
    diverge(fmt::format("a predicate {} {}, and before it did not", verdict ? "accepts" : "rejects",
                        inbox.describe(inbox.at(message))),
            receive.site);
  }
}

}  // namespace heddle::protocol::detail
