#include "diagnostics/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "report/picture.hpp"
#include "report/text.hpp"
#include "runtime/core/actions.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

using What = TraceStep::What;

constexpr std::size_t kMostLines = 32;  // beyond either, a trace is cut
constexpr std::size_t kMostThreads = 6;
constexpr std::size_t kRecentLines = 16;  // shared among the threads in focus

// The words of memory that one thread changes and another touches.
class SharedData {
 public:
  explicit SharedData(const DiagnosticContext& context) {
    for (StepIndex index = 0; index < context.steps().size(); index++) {
      const TraceStep& step = context.steps()[index];
      const Event* event = context.eventOf(index);
      const bool isAtomic = event != nullptr && event->accesses();
      if (!isAtomic && step.what != What::Read && step.what != What::Write) continue;
      for (Address word = firstWord(step); word <= lastWord(step); word++) {
        Use& use = uses_.try_emplace(word, Use{.first = step.thread}).first->second;
        use.isShared |= use.first != step.thread;
        use.isWritten |= step.what == What::Write || (isAtomic && event->writes);
      }
    }
  }

  [[nodiscard]] bool isTouchedBy(const TraceStep& step) const {
    for (Address word = firstWord(step); word <= lastWord(step); word++) {
      const Use& use = uses_.at(word);
      if (use.isShared && use.isWritten) return true;
    }
    return false;
  }

 private:
  struct Use {
    ThreadId first;
    bool isShared = false;
    bool isWritten = false;
  };

  static constexpr Address kWordSize = 4;
  static constexpr std::uint64_t kLongestAccess = 1024;  // the rest of a longer one is ignored

  static Address firstWord(const TraceStep& step) { return step.address / kWordSize; }
  static Address lastWord(const TraceStep& step) {
    return (step.address + std::clamp<std::uint64_t>(step.size, 1, kLongestAccess) - 1) / kWordSize;
  }

  std::unordered_map<Address, Use> uses_;
};

bool isWorthTelling(const Event& event) {
  if (isOrdinaryOutcome(event)) return false;
  const Operation operation = operationOf(event);
  // A signal stands for its wake-ups, and the report itself says where a blocked thread waits.
  return operation != Operation::Internal && operation != Operation::Wake &&
         event.action.kind != Kind::End && (!event.blocked || operation == Operation::Atomic);
}

// The places where the program calls a lock or the like. What such a call reads of its own object
// is not worth showing.
std::set<Address> callsOfModels(const DiagnosticContext& context) {
  std::set<Address> calls;
  for (StepIndex index = 0; index < context.steps().size(); index++) {
    const Event* event = context.eventOf(index);
    const CallStack& stack = context.steps()[index].stack;
    if (event != nullptr && !isProgramAccess(operationOf(*event)) && !stack.empty()) {
      calls.insert(stack[0]);
    }
  }
  return calls;
}

// A client's calls, and what it takes to follow a block that is handed out again.
bool isPartOfHistory(const DiagnosticContext& context, StepIndex index) {
  const TraceStep& step = context.steps()[index];
  if (!context.client()) return false;
  if (step.what == What::Call || step.what == What::Return) return true;
  const Region block{.begin = step.address};
  return (step.what == What::Free || step.what == What::Allocate) && context.freeOf(block) &&
         context.freeOf(block) <= index && context.freeOf(block) < context.allocationOf(block);
}

std::vector<StepIndex> stepsWorthTelling(const DiagnosticContext& context, const Timeline& timeline,
                                         const Focus& focus) {
  const SharedData shared(context);
  const std::set<Address> modelled = callsOfModels(context);
  std::vector<StepIndex> steps;
  for (const StepIndex index : timeline.steps) {
    const TraceStep& step = context.steps()[index];
    const Event* event = context.eventOf(index);
    const bool isPlain = (step.what == What::Read || step.what == What::Write) &&
                         (step.stack.empty() || !modelled.contains(step.stack[0]));
    const bool matters =
        event != nullptr ? isWorthTelling(*event) : isPlain && shared.isTouchedBy(step);
    const bool isThreading =
        event != nullptr && (event->action.kind == Kind::Spawn || event->action.kind == Kind::Join);
    if (focus.steps.contains(index) || isPartOfHistory(context, index) ||
        (matters && (isThreading ? !context.client() : !context.isBookkeeping(index)))) {
      steps.push_back(index);
    }
  }
  return steps;
}

// Chooses the steps to show. A short trace has all of them. A long one has the steps in focus, the
// latest steps of the threads in focus, and the writes that any of those read.
std::set<StepIndex> chooseSteps(const DiagnosticContext& context,
                                const std::vector<StepIndex>& steps, const Focus& focus) {
  std::set<ThreadId> threads;
  for (const StepIndex step : steps) threads.insert(context.steps()[step].thread);
  // A history that is not linearizable has no single failing step.
  if (steps.size() <= (context.client() ? 4 : 1) * kMostLines && threads.size() <= kMostThreads) {
    return {steps.begin(), steps.end()};
  }

  std::set<StepIndex> chosen = focus.steps;
  const std::size_t share = kRecentLines / std::max<std::size_t>(focus.threads.size(), 1);
  std::map<ThreadId, std::size_t> taken;
  for (std::size_t index = steps.size(); index-- > 0;) {
    const ThreadId thread = context.steps()[steps[index]].thread;
    if (focus.threads.contains(thread) && taken[thread]++ < share) chosen.insert(steps[index]);
  }
  std::map<Address, StepIndex> plainWrites;
  for (const StepIndex index : steps) {
    const TraceStep& step = context.steps()[index];
    if (step.what == What::Write) plainWrites[step.address] = index;
    if (!chosen.contains(index)) continue;
    // A source comes earlier, so it brings in no source of its own.
    const Event* event = context.eventOf(index);
    if (event != nullptr && event->reads() && isProgramAccess(operationOf(*event))) {
      if (const auto source = context.stepOf(event->source)) chosen.insert(*source);
    } else if (step.what == What::Read && plainWrites.contains(step.address)) {
      chosen.insert(plainWrites[step.address]);
    }
  }
  return chosen;
}

}  // namespace

Narration::Narration(DiagnosticContext& context, const Timeline& timeline, const Focus& focus)
    : context_(context),
      timeline_(timeline),
      worthTelling_(stepsWorthTelling(context, timeline, focus)) {
  const std::set<StepIndex> chosen = chooseSteps(context, worthTelling_, focus);

  for (const StepIndex index : worthTelling_) {
    if (chosen.contains(index)) {
      lineOfStep_[index] = append(context.pointOf(index), tell(index));
    } else {
      skippedAtEnd_++;
      trace_.steps++;
    }
    const TraceStep& step = context.steps()[index];
    if (step.what == What::Write) plainWrites_[step.address] = index;
  }
}

LineNumber Narration::numberOf(StepIndex step) const {
  const auto line = lineOfStep_.find(step);
  return line == lineOfStep_.end() ? 0 : line->second;
}

std::string Narration::cite(Stamp event) const {
  const std::optional<StepIndex> step = context_.stepOf(event);
  const LineNumber line = step ? numberOf(*step) : 0;
  return line == 0 ? nameOf(context_.graph()[event].thread) : fmt::format("({})", line);
}

LineNumber Narration::include(const Point& point, std::string text) {
  const LineNumber line = point.traceStep ? numberOf(*point.traceStep) : 0;
  return line == 0 ? append(point, std::move(text)) : line;
}

LineNumber Narration::append(const Point& point, std::string text) {
  trace_.steps++;
  trace_.lines.push_back({.thread = indexOf(point.thread),
                          .text = std::move(text),
                          .position = context_.positionOf(point.stack),
                          .skippedBefore = std::exchange(skippedAtEnd_, 0)});
  return static_cast<LineNumber>(trace_.lines.size());
}

void Narration::remark(LineNumber line, const std::string& text) {
  trace_.lines[line - 1].text += "  <- " + text;
}

report::Trace Narration::finish() {
  std::set<std::uint32_t> threads;
  for (const report::Trace::Line& line : trace_.lines) threads.insert(line.thread);
  for (const std::uint32_t thread : threads) {
    trace_.threads.push_back({thread, context_.functionOf(static_cast<ThreadId>(thread))});
  }
  if (context_.wantsPicture()) trace_.picture = std::make_shared<report::Picture>(drawPicture());
  return std::move(trace_);
}

std::string Narration::tell(StepIndex step) {
  if (const Event* event = context_.eventOf(step)) return tell(*event);
  const TraceStep& at = context_.steps()[step];
  Namer& names = context_.names();
  if (at.what == What::Call || at.what == What::Return) {
    const ClientTrace::Call& call = context_.client()->calls[at.size];
    if (at.what == What::Call) return "call " + call.text;
    return call.result.empty() ? "return" : "return " + call.result;
  }
  if (at.what == What::Allocate) {
    return fmt::format("allocate {}, {}", names.place(at.address, 0),
                       report::counted(at.size, "byte"));
  }
  if (at.what == What::Free) {
    const std::optional<Region> region = regionAt(at.address);
    const bool isVariable = region && region->storage != Region::Storage::Heap;
    const std::string name = names.place(at.address, 0);
    return isVariable ? name + " goes out of scope" : "free " + name;
  }
  const std::string place = names.place(at.address, at.size);
  const bool writes = at.what == What::Write;
  if (!at.value) {
    const std::string extent =
        at.size > sizeof(*at.value) ? ", " + report::counted(at.size, "byte") : "";
    return fmt::format("{} {}{}", writes ? "write" : "read", place, extent);
  }
  const std::string value = names.value(*at.value, at.size);
  return writes ? fmt::format("{} = {}", place, value) : fmt::format("read {}: {}", place, value);
}

// A plain write starts an atomic location afresh, so the graph has no edge from it.
std::string Narration::originOfFirstValue(const Event& read) const {
  const std::optional<StepIndex> step = context_.stepOf(context_.graph().stampOf(read));
  const auto write = step ? plainWrites_.find(context_.steps()[*step].address) : plainWrites_.end();
  if (write != plainWrites_.end() && numberOf(write->second) != 0) {
    return fmt::format(", from ({})", numberOf(write->second));
  }
  return read.writes ? "" : " (initial)";
}

std::string Narration::tell(const Event& event) {
  report::EventRecord record = context_.recordOf(event);
  record.blocked = false;
  if (event.action.update != Update::None && !event.writes) {
    record.kind = event.spurious ? "spuriously failed CAS" : "failed CAS";
  }
  std::string text = describe(record);
  if (!event.reads()) return text;
  if (operationOf(event) == Operation::Sleep && event.source != kInitial) {
    return text + " by " + nameOf(context_.graph()[event.source].thread);
  }
  if (!record.operation.empty()) return text;
  return text +
         (event.source == kInitial ? originOfFirstValue(event) : ", from " + cite(event.source));
}

}  // namespace heddle::runtime
