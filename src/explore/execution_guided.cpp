// The part of Execution that follows a Guide. The guide gives a thread the turn, which lets that
// thread add one event.
#include "explore/execution.hpp"
#include "explore/guide.hpp"

namespace heddle {

void Execution::follow(Guide& guide) {
  HEDDLE_DCHECK(graph_->size() == 0);
  guide_ = &guide;
  turn_ = kNoThread;
  if (guide.rebuilds()) replayed_ = UINT32_MAX;
}

bool Execution::isRebuilding() const { return guide_ != nullptr && guide_->rebuilds(); }

ThreadId Execution::nextGuidedThread() {
  turn_ = guide_->nextThread(*this);
  if (!guide_->rebuilds()) {
    if (turn_ == kNoThread) return turn_ = nextUnguidedThread();
    threads_[indexOf(turn_)].state = State::Runnable;
  } else if (turn_ == kNoThread) {
    abandon();
  } else if (stateOf(turn_) != State::Runnable) {
    diverge(turn_);
    return kNoThread;
  } else {
    forced_ = turn_;
  }
  return turn_;
}

const Event* Execution::extendAsGuided(ThreadId thread, const Action& action) {
  turn_ = kNoThread;
  const bool mayHappen = action.kind != Kind::Join || isEnabled(action);
  const Event* event = mayHappen ? guide_->append(*graph_, thread, action) : nullptr;
  if (event == nullptr) {
    diverge(thread);
    return nullptr;
  }
  fitWidth();
  return complete(*event);
}

}  // namespace heddle
