// One run of a program: replays a graph, then extends it until no thread can go on.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

class Guide;

// A program drives it like this:
//
//   while ((thread = execution.nextThread()) != kNoThread)
//     run `thread`, calling perform() for each action, until one returns null;
//
// and asks for the same action again when the thread is next chosen. A thread's last action is End.
// New events always take the maximal outcome, which no model forbids, so a run needs no
// consistency check. The search comes back for the other outcomes.
class Execution {
 public:
  enum class State : std::uint8_t {
    Absent,
    Runnable,
    Joining,    // its target has not ended
    Delayed,    // its guard would fail. Once nothing else can run, that is recorded as an event
    Following,  // its symmetric predecessor has yet to make this step
    Blocked,    // at an event whose guard failed
    Stopped,    // by the program
    Ended,
  };

  struct Progress {
    Step steps = 0;
    State state = State::Absent;
  };

  // The graph's first `unchanged` events are those that the previous run began or ended with.
  void begin(Graph& graph, std::uint32_t unchanged = 0);
  [[nodiscard]] std::uint32_t unchanged() const { return unchanged_; }

  // These let a program take a snapshot, and so not replay those events each time. After pauseAt,
  // no thread can go on once exactly that many events have happened. resume() returns false if the
  // run ended sooner.
  void pauseAt(std::uint32_t events) { limit_ = Stamp{events}; }
  [[nodiscard]] bool resume();
  void saveProgress(Stack<Progress>& progress) const { progress.assign(threads_); }
  void skipTo(std::uint32_t events, const Stack<Progress>& progress);

  // Lets a guide steer this run. Call it straight after begin() on an empty graph.
  void follow(Guide& guide);
  // Whether this run only repeats a saved graph. It may then end anywhere, so the program must not
  // judge it.
  [[nodiscard]] bool isRebuilding() const;

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] State stateOf(ThreadId thread) const { return threads_[indexOf(thread)].state; }
  // How many events of each thread have taken place in this run.
  [[nodiscard]] Step stepsOf(ThreadId thread) const { return threads_[indexOf(thread)].steps; }
  [[nodiscard]] bool hasHappened(const Event& event) const {
    return stepsOf(event.thread) > event.step;
  }
  // What a Joining or Delayed thread asked for.
  [[nodiscard]] const Action& pendingOf(ThreadId thread) const { return pending_[indexOf(thread)]; }
  // The thread's latest event in this run, else its spawn, else kInitial.
  [[nodiscard]] Stamp currentOf(ThreadId thread) const {
    return graph_->before(thread, stepsOf(thread));
  }

  // The event that the thread must repeat next, if the graph has one.
  [[nodiscard]] const Event* recorded(ThreadId thread) const {
    const Stack<Stamp>& events = graph_->eventsOf(thread);
    const Step step = stepsOf(thread);
    return step < events.size() ? &(*graph_)[events[step]] : nullptr;
  }
  // Whether perform() would return null whatever the action, because of the replay's order.
  [[nodiscard]] bool mustWait(ThreadId thread) const {
    const Stack<Stamp>& events = graph_->eventsOf(thread);
    const Step step = stepsOf(thread);
    return step < events.size() ? !isReady(events[step]) : !mayExtend(thread);
  }
  // Must precede a new access of a location, in each run.
  void declare(LocationId location, Value initial) { graph_->declare(location, initial); }

  // Returns the action's event, which is valid until the next call, or null if the thread must
  // pause.
  [[nodiscard]] const Event* perform(ThreadId thread, const Action& action) {
    const Event* event = recorded(thread);
    if (event == nullptr) return mayExtend(thread) ? extend(thread, action) : nullptr;
    if (event->action.site != action.site || event->action.location != action.location ||
        event->action.operand != action.operand || event->action.kind != action.kind) [[unlikely]] {
      diverge(thread);
      return nullptr;
    }
    return isReady(graph_->stampOf(*event)) ? complete(*event) : nullptr;
  }

  [[nodiscard]] ThreadId nextThread();
  [[nodiscard]] bool canGoOn(ThreadId thread) const { return canGoOn(indexOf(thread)); }

  // The thread makes no more actions in this run.
  void stop(ThreadId thread) { threads_[indexOf(thread)].state = State::Stopped; }
  // No thread makes any more actions in this run.
  void abandon() { abandoned_ = true; }
  [[nodiscard]] bool isAbandoned() const { return abandoned_; }

  // Takes back the thread's latest event if that is a load which this run has just added. The
  // thread must then be in the state that it had before the load.
  bool retract(ThreadId thread);

  // The thread that did not repeat its recorded actions, which also abandons the run.
  [[nodiscard]] ThreadId divergent() const { return divergent_; }

 private:
  [[nodiscard]] bool isReady(Stamp stamp) const {
    const Stamp source = (*graph_)[stamp].source;
    return stamp < limit_ && (source == kInitial || hasHappened((*graph_)[source]));
  }
  [[nodiscard]] bool isReplaying() const { return happened_ < graph_->size(); }
  [[nodiscard]] bool mayExtend(ThreadId thread) const {
    return !isReplaying() && (guide_ == nullptr || turn_ == thread);
  }
  [[nodiscard]] ThreadId nextGuidedThread();
  [[nodiscard]] ThreadId nextUnguidedThread();
  const Event* extendAsGuided(ThreadId thread, const Action& action);
  const Event* extend(ThreadId thread, const Action& action);
  const Event* complete(const Event& event) {
    Progress& thread = threads_[indexOf(event.thread)];
    thread.steps++;
    happened_++;
    if (event.blocked) [[unlikely]] {
      thread.state = State::Blocked;
      return nullptr;
    }
    if (event.action.kind == Kind::Spawn) {
      threads_[indexOf(event.action.otherThread())].state = State::Runnable;
    } else if (event.action.kind == Kind::End) {
      thread.state = State::Ended;
    }
    return &event;
  }
  [[nodiscard]] bool canGoOn(std::uint32_t index) const;
  [[nodiscard]] bool isEnabled(const Action& action) const;
  [[nodiscard]] bool awaitsPredecessor(ThreadId thread) const {
    const ThreadId predecessor = graph_->symmetricPredecessor(thread, stepsOf(thread));
    return predecessor != kNoThread && stepsOf(predecessor) <= stepsOf(thread);
  }
  void diverge(ThreadId thread);
  void fitWidth();

  Graph* graph_ = nullptr;
  Stack<Progress> threads_;
  Stack<Action> pending_;
  std::uint32_t unchanged_ = 0;
  Stamp limit_ = kInitial;  // this event and later ones wait
  std::uint32_t happened_ = 0;
  std::uint32_t replayed_ = 0;  // the graph's size when the run began
  std::uint32_t cursor_ = 0;    // every earlier stamp has happened
  Guide* guide_ = nullptr;
  ThreadId turn_ = kNoThread;    // under a guide, the thread that may add an event
  ThreadId forced_ = kNoThread;  // must add its event even if its guard fails
  ThreadId divergent_ = kNoThread;
  bool abandoned_ = false;
};

}  // namespace heddle
