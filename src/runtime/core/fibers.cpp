#include "runtime/core/fibers.hpp"

#include <boost/context/detail/fcontext.hpp>
#include "base/check.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {

namespace {

// Boost's fiber class owns its stack and unwinds it. Ours are copied, reused and abandoned.
namespace fibers = boost::context::detail;

const CheckState<void*> checkerContext;

const CheckState<std::uint64_t> turns;

void receive(fibers::transfer_t from) { *static_cast<void**>(from.data) = from.fctx; }

[[noreturn]] void threadEntry(fibers::transfer_t from) {
  receive(from);
  machine.self->entry();
  HEDDLE_CHECK(!"a thread outlived its end");
}

}  // namespace

void switchTo(Thread* next) {
  Thread* const previous = machine.self;
  if (previous != nullptr) {
    previous->mark = currentMark();
    previous->loopHead = std::bit_cast<Mark>(__heddle_state.loopHead);
  }
  machine.self = next;
  void* target = *checkerContext;
  if (next != nullptr) {
    next->turn = ++*turns;
    machine.id = next->id;
    machine.step = next->mark.steps;
    if (machine.concurrent) {
      machine.clock = machine.graph().happensBefore(machine.execution->currentOf(next->id));
    }
    __heddle_state.mark = std::bit_cast<std::uint64_t>(next->mark);
    __heddle_state.loopHead = std::bit_cast<std::uint64_t>(next->loopHead);
    __heddle_state.localDepth = next->liveLocals.size();
    target = next->context != nullptr
                 ? next->context
                 : fibers::make_fcontext(pointerTo(next->stackTop), kStackSize, threadEntry);
  }
  receive(
      fibers::jump_fcontext(target, previous != nullptr ? &previous->context : &*checkerContext));
}

void leaveRun() {
  switchTo(nullptr);
  HEDDLE_CHECK(!"a thread that left its run was resumed");
}

}  // namespace heddle::runtime
