#include "runtime/core/debugger.hpp"

#include <boost/context/detail/fcontext.hpp>

#include "base/bytes.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/state.hpp"

// `heddle replay --debug` sets its breakpoint here.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void __heddle_failure() {
  asm volatile("" ::: "memory");
}

namespace heddle::runtime {
namespace {

namespace fibers = boost::context::detail;

struct Place {
  std::uint32_t thread = 0;
  std::uint32_t after = 0;
  CallStack stack;
};

const CheckState<std::string> target;
const CheckState<bool> hasStopped;

fibers::transfer_t stopOnThisStack(fibers::transfer_t from) {
  __heddle_failure();
  return fibers::jump_fcontext(from.fctx, nullptr);
}

}  // namespace

std::string describeForDebugger(const Point& failure) {
  return toBytes(Place{indexOf(failure.thread), indexOf(failure.after), failure.stack});
}

void setDebuggerTarget(const std::string& description) { *target = description; }

void stopIfDebuggerTarget(const Point& point) {
  if (target->empty() || *hasStopped || (machine.concurrent && !machine.tracing)) return;
  *hasStopped = describeForDebugger(point) == *target;
  if (*hasStopped) __heddle_failure();
}

// A thread that has failed or is stuck still has its stack, just as it was.
void stopInDebugger(const Point& failure) {
  if (*hasStopped) return;
  void* context = machine.thread(failure.thread).context;
  if (context == nullptr) return __heddle_failure();
  fibers::ontop_fcontext(context, nullptr, stopOnThisStack);
}

}  // namespace heddle::runtime
