#include "explore/execution.hpp"

#include <algorithm>
#include <utility>

#include "explore/guide.hpp"

namespace heddle {

void Execution::fitWidth() {
  while (threads_.size() < graph_->width()) threads_.push({});
  pending_.resize(threads_.size());
}

void Execution::begin(Graph& graph, std::uint32_t unchanged) {
  HEDDLE_DCHECK(unchanged <= graph.size());
  graph_ = &graph;
  fitWidth();
  std::fill(threads_.begin(), threads_.end(), Progress{});
  for (std::uint32_t index = 0; index < graph.roots(); index++)
    threads_[index].state = State::Runnable;
  unchanged_ = unchanged;
  limit_ = kInitial;
  happened_ = cursor_ = 0;
  replayed_ = graph.size();
  forced_ = divergent_ = kNoThread;
  abandoned_ = false;
  guide_ = nullptr;
}

bool Execution::resume() {
  return std::exchange(limit_, kInitial) == Stamp{cursor_} && !abandoned_;
}

void Execution::skipTo(std::uint32_t events, const Stack<Progress>& progress) {
  HEDDLE_DCHECK(events <= graph_->size() && progress.size() <= threads_.size());
  std::ranges::copy(progress, threads_.begin());
  happened_ = cursor_ = events;
}

bool Execution::isEnabled(const Action& action) const {
  if (action.kind == Kind::Join) return stateOf(action.otherThread()) == State::Ended;
  return action.guard == Test::Always ||
         action.admits(graph_->valueOf(action.location, graph_->lastWrite(action.location)));
}

bool Execution::canGoOn(std::uint32_t index) const {
  const State state = threads_[index].state;
  if (state == State::Joining || state == State::Delayed) return isEnabled(pending_[index]);
  return state == State::Runnable ||
         (state == State::Following && !awaitsPredecessor(static_cast<ThreadId>(index)));
}

const Event* Execution::extend(ThreadId thread, const Action& action) {
  HEDDLE_DCHECK(!isReplaying() && stepsOf(thread) == graph_->eventsOf(thread).size());
  if (graph_->hasSymmetry() && isAccessOrFence(action.kind) && awaitsPredecessor(thread)) {
    threads_[indexOf(thread)].state = State::Following;
    return nullptr;
  }
  if (forced_ != thread && !isEnabled(action)) {
    threads_[indexOf(thread)].state = action.kind == Kind::Join ? State::Joining : State::Delayed;
    pending_[indexOf(thread)] = action;
    return nullptr;
  }
  forced_ = kNoThread;
  if (guide_ != nullptr) [[unlikely]]
    return extendAsGuided(thread, action);
  const Event& event = graph_->append(thread, action, maximalOutcome(*graph_, action));
  if (action.kind == Kind::Spawn) fitWidth();
  return complete(event);
}

ThreadId Execution::nextThread() {
  if (abandoned_) return kNoThread;
  if (isReplaying()) {
    while (hasHappened((*graph_)[Stamp{cursor_}])) cursor_++;
    if (Stamp{cursor_} == limit_) return kNoThread;
    const ThreadId thread = (*graph_)[Stamp{cursor_}].thread;
    if (stateOf(thread) == State::Runnable) return thread;
    diverge(thread);
    return kNoThread;
  }
  return guide_ != nullptr ? nextGuidedThread() : nextUnguidedThread();
}

// The search is complete and optimal under any schedule, so delaying a thread loses nothing. It
// only spares the runs in which the thread would block for want of a write that is still to come.
ThreadId Execution::nextUnguidedThread() {
  ThreadId delayed = kNoThread;
  for (std::uint32_t index = 0; index < graph_->width(); index++) {
    Progress& thread = threads_[index];
    if (canGoOn(index)) {
      thread.state = State::Runnable;
      return static_cast<ThreadId>(index);
    }
    if (thread.state == State::Delayed && delayed == kNoThread)
      delayed = static_cast<ThreadId>(index);
  }
  // An older write may still admit it, and the search finds that out from the blocked event.
  if (delayed != kNoThread) threads_[indexOf(delayed)].state = State::Runnable;
  return forced_ = delayed;
}

bool Execution::retract(ThreadId thread) {
  if (graph_->size() <= replayed_) return false;
  const Event& last = graph_->last();
  if (last.thread != thread || !last.reads() || last.writes) return false;
  graph_->removeLast();
  threads_[indexOf(thread)].steps--;
  happened_--;
  return true;
}

void Execution::diverge(ThreadId thread) {
  divergent_ = thread;
  abandoned_ = true;
}

}  // namespace heddle
