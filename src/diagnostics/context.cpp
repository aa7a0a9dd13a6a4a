#include "diagnostics/context.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "diagnostics/function_names.hpp"
#include "report/text.hpp"
#include "runtime/os/hidden_words.hpp"

namespace heddle::runtime {
namespace {

// Nothing for the program's own accesses, which show their orders and values in place of a name.
std::string_view wordsFor(const Event& event) {
  const bool took = event.writes || event.blocked;
  switch (operationOf(event)) {
    case Operation::Atomic:
    case Operation::Declared:
      return "";
    case Operation::Lock:
      return took ? "lock" : "fail to lock";
    case Operation::Unlock:
      return "unlock";
    case Operation::ReadLock:
      return took ? "read-lock" : "fail to read-lock";
    case Operation::ReadUnlock:
      return "read-unlock";
    case Operation::SemaphoreWait:
      return took ? "take from" : "fail to take from";
    case Operation::SemaphorePost:
      return "post to";
    case Operation::ConditionWait:
      return "wait on";
    case Operation::ConditionLeave:
      return "give up waiting on";
    case Operation::ConditionSignal:
    case Operation::ConditionBroadcast:
      return "signal";
    case Operation::BarrierArrive:
      return "arrive at";
    case Operation::OnceEnter:
      return event.writes ? "begin" : "pass";
    case Operation::OnceFinish:
      return "finish";
    case Operation::FutexWait:
      return "futex wait on";
    case Operation::FutexWake:
      return "futex wake on";
    case Operation::Park:
      return "park";
    case Operation::Unpark:
      return "unpark";
    case Operation::ScopeEnd:
      return "await a scoped thread";
    case Operation::Sleep:
      return event.blocked ? "sleep on" : "woken on";
    case Operation::Wake:
      return "wake a waiter";
    case Operation::SpuriousWakeUp:
      return event.value != 0 ? "wait, and wake spuriously" : "no spurious wake-up";
    case Operation::SpuriousFailure:
      return event.value != 0 ? "try, and fail spuriously" : "no spurious failure";
    case Operation::SkipRounds:
      return event.value == 0 ? "go round alike until the count matters" : "go round";
    case Operation::TimeDecision:
      return event.value != 0 ? "compare times, after a delay" : "compare times";
    case Operation::Internal:
      return "internal";
  }
  return "";
}

std::optional<StepIndex> lookUp(const std::map<Address, StepIndex>& steps, Address address) {
  const auto found = steps.find(address);
  return found == steps.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

DiagnosticContext::DiagnosticContext(const Graph& graph, const RunRecord& run,
                                     Symbolizer& symbolizer)
    : graph_(graph), run_(run), symbolizer_(symbolizer), stepOfEvent_(graph.size()) {
  for (StepIndex index = 0; index < run.steps.size(); index++) {
    const TraceStep& step = run.steps[index];
    if (step.what == TraceStep::What::Allocate) allocations_[step.address] = index;
    if (step.what == TraceStep::What::Free) frees_.try_emplace(step.address, index);
    if (step.what == TraceStep::What::Event && indexOf(step.event) < graph.size() &&
        graph[step.event].thread == step.thread) {
      stepOfEvent_[indexOf(step.event)] = index;
      addressOfLocation_[graph[step.event].action.location] = step.address;
    }
  }
}

std::optional<StepIndex> DiagnosticContext::stepOf(Stamp event) const {
  return indexOf(event) < stepOfEvent_.size() ? stepOfEvent_[indexOf(event)] : std::nullopt;
}

const Event* DiagnosticContext::eventOf(StepIndex step) const {
  const Stamp stamp = steps()[step].event;
  return stepOf(stamp) == step ? &graph_[stamp] : nullptr;
}

std::optional<StepIndex> DiagnosticContext::allocationOf(const Region& region) const {
  return lookUp(allocations_, region.begin);
}

std::optional<StepIndex> DiagnosticContext::freeOf(const Region& region) const {
  return lookUp(frees_, region.begin);
}

Point DiagnosticContext::pointOf(StepIndex step) const {
  const TraceStep& at = steps()[step];
  return {.thread = at.thread,
          .stack = at.stack,
          .after = at.event,
          .address = at.address,
          .size = at.size,
          .traceStep = step};
}

std::optional<StepIndex> DiagnosticContext::enqueueingBefore(Stamp sleep) const {
  if (indexOf(sleep) >= graph_.size()) return {};
  const Stack<Stamp>& events = graph_.eventsOf(graph_[sleep].thread);
  for (Step step = graph_[sleep].step + 1; step-- > 0;) {
    const Operation operation = operationOf(graph_[events[step]]);
    if (operation == Operation::ConditionWait || operation == Operation::BarrierArrive ||
        operation == Operation::FutexWait) {
      return stepOf(events[step]);
    }
  }
  return {};
}

report::SourcePosition DiagnosticContext::positionOf(const CallStack& stack) {
  // Under `heddle lin` the structure is the code under test, even if it is an installed library
  // such as Boost.
  if (client()) {
    for (const report::Frame& frame : symbolizer_.framesOf(stack)) {
      const std::string path = std::filesystem::path(frame.position.file).lexically_normal();
      const bool isInstalled = path.starts_with("/usr/include/") &&
                               path.find("/c++/") == std::string::npos &&
                               path.find("/heddle/") == std::string::npos;
      if (!frame.library || isInstalled) return frame.position;
    }
  }
  return symbolizer_.positionOf(stack);
}

report::SourcePosition DiagnosticContext::positionOf(Stamp event) {
  const std::optional<StepIndex> step = stepOf(event);
  return step ? positionOf(steps()[*step].stack) : report::SourcePosition{};
}

report::StackTrace DiagnosticContext::stackOf(std::string role, const Point& point) {
  return {.role = std::move(role),
          .thread = indexOf(point.thread),
          .frames = symbolizer_.framesOf(point.stack),
          .started = positionOf(spawnOf(point.thread))};
}

std::string DiagnosticContext::libraryCallOf(StepIndex step) {
  const Event* event = eventOf(step);
  if (event != nullptr && (!isAccessOrFence(event->action.kind) ||
                           (!isProgramAccess(operationOf(*event)) && !isBookkeeping(step)))) {
    return "";
  }
  const std::vector<report::Frame> frames = symbolizer_.framesOf(steps()[step].stack);
  const auto own = std::ranges::find(frames, false, &report::Frame::library);
  if (own == frames.begin() || own == frames.end()) return "";
  const report::Frame& called = *(own - 1);
  const bool isAtomic = called.position.file.find("/atomic") != std::string::npos;
  return isAtomic ? "" : unqualified(called.function);
}

std::string DiagnosticContext::functionOf(ThreadId thread) {
  if (client()) return "";  // a client's thread calls several functions
  const auto summary = std::ranges::find(run_.threads, thread, &ThreadSummary::id);
  if (summary != run_.threads.end() && summary->function != 0) {
    report::Frame start = symbolizer_.functionAt(summary->function);
    if (!start.library) return unqualified(start.function);
  }
  // A library started the thread, so look for the user's function that it called.
  for (const TraceStep& step : steps()) {
    // Before its first event, the first thread may be running the constructors of globals.
    if (step.thread != thread || step.event == kInitial) continue;
    std::vector<report::Frame> frames = symbolizer_.framesOf(step.stack);
    std::erase_if(frames, [](const report::Frame& frame) { return frame.library; });
    // The library's own calls to a #[global_allocator] have the user's lines too.
    if (frames.empty() || unqualified(frames.back().function).starts_with("__rust_")) continue;
    return unqualified(frames.back().function);
  }
  return "";
}

std::string DiagnosticContext::objectAt(Address address) {
  if (const char* name = nameOfHiddenLock(address)) return name;
  // Each is at least a futex word, and a model may keep a hidden word at an odd address within it.
  constexpr std::uint64_t kWord = sizeof(std::uint32_t);
  return names_.place(address - address % kWord, kWord);
}

std::string DiagnosticContext::locationOf(const Event& access) {
  const Action& action = access.action;
  const Stamp stamp = graph_.stampOf(access);
  if (operationOf(access) == Operation::Wake) return "";
  if (const std::optional<StepIndex> step =
          operationOf(access) == Operation::Sleep ? enqueueingBefore(stamp) : stepOf(stamp)) {
    const Address address = steps()[*step].address;
    return wordsFor(access).empty() ? names_.place(address, action.size) : objectAt(address);
  }
  const auto known = addressOfLocation_.find(action.location);
  return known == addressOfLocation_.end() ? fmt::format("location{}", indexOf(action.location))
                                           : names_.place(known->second, action.size);
}

std::string DiagnosticContext::describe(const Region& region) {
  if (region.storage == Region::Storage::Heap) {
    std::string text = fmt::format("{} heap block, allocated by {}", report::sized(region.size),
                                   nameOf(region.owner));
    const std::optional<StepIndex> step = allocationOf(region);
    const std::string place = step ? fileAndLine(positionOf(steps()[*step].stack)) : "";
    return place.empty() ? text : text + " at " + place;
  }
  std::string text = report::sized(region.size) + " global";
  if (region.storage != Region::Storage::Global) {
    text = fmt::format("{} {}local of {}", report::sized(region.size),
                       region.storage == Region::Storage::Local ? "" : "thread-",
                       nameOf(region.owner));
  }
  const abi::Variable* variable = region.variable;
  if (variable == nullptr || variable->file == nullptr || variable->line == 0) return text;
  return fmt::format("{}, defined at {}:{}", text, displayPath(variable->file), variable->line);
}

void DiagnosticContext::complete(const Event& event, report::EventRecord& record) {
  record.position = positionOf(graph_.stampOf(event));
  record.operation = wordsFor(event);
  if (!event.accesses()) return;
  record.location = locationOf(event);
  if (event.reads()) record.read = names_.value(graph_.valueRead(event), event.action.size);
  if (event.writes) record.value = names_.value(event.value, event.action.size);
}

report::EventRecord DiagnosticContext::recordOf(const Event& event) {
  report::EventRecord record = report::recordEvent(graph_, event);
  complete(event, record);
  return record;
}

report::ExecutionRecord DiagnosticContext::record() {
  report::ExecutionRecord execution = report::recordExecution(
      graph_, [this](const Event& event, report::EventRecord& record) { complete(event, record); });
  for (report::ThreadRecord& thread : execution.threads) {
    thread.function = functionOf(static_cast<ThreadId>(thread.id));
  }
  return execution;
}

}  // namespace heddle::runtime
