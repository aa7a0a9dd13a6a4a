// The events of one execution of processes that pass messages.
//
// Invariants, which audit() rechecks: each receive's source is in the graph, no send is read twice,
// and program order plus reads-from has no cycle. Stamps need not follow that order, since a
// revisited receive stays where it was, before its source.
#pragma once

#include <array>
#include <span>
#include <string>

#include "base/stack.hpp"
#include "graph/view.hpp"

namespace heddle::messages {

using ProcessId = std::uint16_t;
// The program's name for a place in one process's behaviour.
using NodeId = std::uint32_t;

constexpr NodeId kNoNode = 0xffff'ffff;
constexpr Stamp kNoEvent = kInitial;

enum class Delivery : std::uint8_t { Asynchronous, PeerToPeer, Causal, Mailbox };
enum class Fault : std::uint8_t { None, Loss, Duplication, Crash };
// A Fate comes before a send, and chooses its fault.
enum class Kind : std::uint8_t { Send, Receive, Choice, Fate, Error };

struct Event {
  Kind kind = Kind::Send;
  Delivery delivery = Delivery::Asynchronous;
  Fault fault = Fault::None;  // of a Fate, and of the send that it decides
  bool isCopy = false;        // the second send of a duplicated message
  bool mayTimeOut = false;
  bool expanded = false;  // the search has accounted for its other outcomes
  bool isFinal = false;   // the process is known to end after it
  ProcessId process = 0;
  ProcessId to = 0;
  Step step = 0;
  NodeId node = kNoNode;
  NodeId after = kNoNode;    // where the process goes on, once that is known
  std::uint32_t value = 0;   // a number among the messages of `to`, or the choice
  Stamp partner = kNoEvent;  // a receive's source, or a send's reader
  // An interchangeable send that must be read before this one. Reading them in the other order
  // would give the same behaviour.
  Stamp follows = kNoEvent;

  [[nodiscard]] bool isDeliverable() const { return kind == Kind::Send && fault != Fault::Loss; }

  // Its source, choice or fault, as one number.
  [[nodiscard]] std::uint32_t outcome() const {
    if (kind == Kind::Receive) return indexOf(partner);
    if (kind == Kind::Fate) return static_cast<std::uint32_t>(fault);
    return kind == Kind::Choice ? value : 0;
  }
  void setOutcome(std::uint32_t outcome) {
    if (kind == Kind::Receive) partner = Stamp{outcome};
    if (kind == Kind::Fate) fault = static_cast<Fault>(outcome);
    if (kind == Kind::Choice) value = outcome;
    after = kNoNode;
    isFinal = false;
  }
};

class Graph {
 public:
  explicit Graph(std::uint32_t processes);

  [[nodiscard]] std::uint32_t size() const { return events_.size(); }
  [[nodiscard]] ProcessId processes() const { return lanes_.size(); }
  [[nodiscard]] std::uint32_t width() const { return width_; }
  Event& operator[](Stamp stamp) { return events_[indexOf(stamp)]; }
  const Event& operator[](Stamp stamp) const { return events_[indexOf(stamp)]; }
  [[nodiscard]] Stamp newest() const { return Stamp{size() - 1}; }
  [[nodiscard]] const Event& last() const { return events_.back(); }
  [[nodiscard]] const Stack<Event>& events() const { return events_; }
  [[nodiscard]] const Stack<Stamp>& eventsOf(ProcessId process) const {
    return lanes_[process].events;
  }
  [[nodiscard]] bool hasEnded(ProcessId process) const {
    return !eventsOf(process).empty() && (*this)[eventsOf(process).back()].isFinal;
  }
  // The sends to the process, in stamp order. Those that are read stay, and lost ones never enter.
  [[nodiscard]] const Stack<Stamp>& inboxOf(ProcessId process) const {
    return lanes_[process].inbox;
  }
  // Everything before the event in program order plus reads-from, and the event itself.
  [[nodiscard]] ConstView causalPrefixOf(Stamp stamp) const {
    return clocks_.begin() + std::size_t{indexOf(stamp)} * width_;
  }
  [[nodiscard]] std::uint32_t count(Fault fault) const {
    return fates_[static_cast<std::size_t>(fault)];
  }
  [[nodiscard]] std::uint32_t errors() const { return errors_; }

  void append(const Event& event);
  // The last event must not be the source of a revisit.
  void removeLast();
  // Becomes `from` with `receive` reading its newest event, and without the events after `receive`
  // that are not in that send's causal prefix.
  void assignRevisit(const Graph& from, Stamp receive);
  // Becomes these events of `from`, in this order.
  void assign(const Graph& from, std::span<const Stamp> kept);

  // Rechecks the invariants, and all that the graph caches, from the events alone. Returns the
  // first fault in words, or nothing. It is slow.
  [[nodiscard]] std::string audit() const;

 private:
  struct Lane {
    Stack<Stamp> events;
    Stack<Stamp> inbox;
  };

  void enlist(Stamp stamp);
  void setClock(Stamp stamp);

  std::uint32_t width_;
  Stack<Event> events_;
  Stack<Step> clocks_;
  std::vector<Lane> lanes_;
  std::array<std::uint32_t, 4> fates_{};
  std::uint32_t errors_ = 0;
  Stack<Stamp> kept_;     // scratch
  Stack<Stamp> renamed_;  // scratch
};

[[nodiscard]] inline bool holds(ConstView view, const Event& event) {
  return view[event.process] > event.step;
}

}  // namespace heddle::messages
