#include "runtime/shims/rust/panics.hpp"

#include <unwind.h>

#include <algorithm>

#include "runtime/core/shared_state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/rust/test.hpp"
#include "runtime/time/watchdogs.hpp"

namespace heddle::runtime {
namespace {

// The site of a `resume_unwind` whose payload came from no panic.
constexpr std::uint64_t kResumedSite = 1;

// These lie in the run's heap, so a pointer to one stays good when a snapshot is restored.
struct Panic {
  ThreadId thread{};
  Stamp after = kInitial;
  std::optional<std::size_t> traceStep;
  RunList<Address> stack;
  RunList<char> text;      // empty if the program has a panic hook of its own
  std::uint64_t site = 0;  // names an explicit `panic!`; 0 for assertions, `unwrap` and the like
  Address packet = 0;      // holds it, from the end of its thread until somebody takes or drops it
  Address payload = 0;     // its box, from when it is caught until that is dropped or resumed
  ThreadId ended{};        // that thread, which may have had the panic from another

  bool needsLook = true;  // the main thread may catch its own panics and ignore them
  bool isOfTask = false;  // of tokio, which is like a thread wherever it runs
  bool isResultSeen = false;
  bool isKeptUntested = false;  // its result was put away, and none has been tested since
  std::uint32_t poisonSightings = 0;
  bool poisons = false;
  const char* lostAs = nullptr;  // set once no result can tell of it any more

  [[nodiscard]] bool isUnseen() const {
    return needsLook && (!isResultSeen || isKeptUntested) && poisonSightings == 0;
  }
  [[nodiscard]] std::string_view textView() const { return {text.begin(), text.size()}; }
};

// The store of a lock's poison flag, or the end of a `Once`'s initialiser.
struct Poisoning {
  Panic* panic;
  ThreadId thread;
  Step step;
};

struct History {
  RunList<Panic*> panics;
  RunList<Poisoning> poisonings;
};
const RunState<History> history;  // unused in a run without panics

// A library call has handed this thread a panic. It counts as a look, unless the compiler pass
// knows that the caller only drops the result.
struct Sighting {
  enum class Through : std::uint8_t { Join, Catch, Poison };
  Panic* panic;
  Through through;
};

struct Progress {
  Panic* latest = nullptr;   // raised by this thread, or handed to it
  Panic* earlier = nullptr;  // one that `latest` may only be passing on
  std::uint64_t nextSite = 0;
  RunList<Panic*> unwinding;  // a destructor may raise and catch another meanwhile
  bool isEnding = false;      // one has left the thread's closure, and is about to be caught
  Panic* fatal = nullptr;     // that one, until it is in the thread's packet
  RunList<Panic*> ofScope;    // of the threads of the scope that is ending
  RunList<Sighting> sightings;
  std::uint32_t discards = 0;  // calls under way that drop a result which nobody has looked at
};
const PerThread<Progress> progress;

// An explicit `panic!` that went unseen in some execution, and how often that execution made it.
struct ExplicitPanic {
  std::uint64_t site;
  std::uint64_t count;
  bool varies;  // another execution makes it more or less often
};
const Refinement<std::vector<ExplicitPanic>> explicitPanics("explicit-panics");

Fault faultOf(const Panic& panic, std::string_view opening) {
  std::string message(opening);
  // The headline takes the first line. The program's output has the rest.
  const std::string_view text = panic.textView();
  if (!text.empty()) message.append(": ").append(text.substr(0, text.find('\n')));
  return {.verdict = Verdict::Assertion,
          .message = std::move(message),
          .point = {.thread = panic.thread,
                    .stack = {panic.stack.begin(), panic.stack.end()},
                    .after = panic.after,
                    .traceStep = panic.traceStep}};
}

Fault faultOfUncaught(const Panic& panic) {
  Fault fault = faultOf(panic, "a panic");
  fault.panic = panic.textView().empty() ? UncaughtPanic::WithoutText : UncaughtPanic::WithText;
  return fault;
}

Fault faultOfUnseen(const Panic& panic) {
  const char* const otherwise = panic.isKeptUntested ? "a panic whose result is never tested"
                                                     : "a panic in a thread that nobody joins";
  Fault fault = faultOf(panic, panic.lostAs != nullptr ? panic.lostAs : otherwise);
  fault.message += " (if that is intended, --allow thread-panic)";
  return fault;
}

// No result can tell of the panic any more. Reporting it now puts the cause before its effects.
void lose(Panic& panic, const char* how) {
  panic.isResultSeen = false;
  panic.lostAs = how;
  if (panic.isUnseen() && !panic.poisons && panic.site == 0 && !isAllowed(Allowance::ThreadPanic))
    fail(faultOfUnseen(panic));
}

void hand(Panic& panic, Sighting::Through through) {
  if (through == Sighting::Through::Poison) {
    panic.poisonSightings++;
  } else {
    panic.isResultSeen = true;
    panic.isKeptUntested = false;
    progress->latest = &panic;
  }
  progress->sightings.push({&panic, through});
}

// What the library says of a panic that reaches `unwrap`, a scope or C. The first one tells more.
bool onlyPassesOn(std::string_view text) {
  return text.ends_with(": Any { .. }") || text == "a scoped thread panicked" ||
         text == "panic in a function that cannot unwind";
}

Panic* panicIn(Address packet) {
  if (!history.isUsed()) return nullptr;
  Panic** const found = std::ranges::find(history->panics, packet, &Panic::packet);
  return found == history->panics.end() ? nullptr : *found;
}

ThreadId lastJoined() {
  for (Step step = machine.step; step-- > 0;) {
    const Action& action = machine.graph().at(machine.id, step).action;
    if (action.kind == Kind::Join) return action.otherThread();
  }
  return kNoThread;
}

bool isMainThread() { return machine.self->parent == kNoThread || machine.observers.actsAsMain(); }

void beginPanic() {
  Progress& own = *progress;
  for (; !own.ofScope.empty(); own.ofScope.pop()) own.ofScope.back()->isResultSeen = true;
  const bool wasHanded = own.latest != nullptr && own.latest->thread != machine.id;
  own.earlier = wasHanded ? own.latest : nullptr;
  if (!own.unwinding.empty()) own.earlier = own.unwinding.back();
  const Point point = here();
  auto* const panic =
      new (runHeap->allocate(sizeof(Panic))) Panic{.thread = machine.id,
                                                   .after = point.after,
                                                   .site = std::exchange(own.nextSite, 0),
                                                   .needsLook = !isMainThread()};
  for (const Address frame : point.stack) panic->stack.push(frame);
  // The step that comes next, so that the trace leaves out the unwinding and all that follows.
  if (machine.concurrent && machine.tracing) panic->traceStep = trace().steps.size();
  history->panics.push(panic);
  own.latest = panic;
  own.unwinding.push(panic);
}

// The panic unwinds again, so whoever catches it next has to look at it.
void raiseAgain(Panic& panic) {
  panic.isResultSeen = panic.isKeptUntested = false;
  progress->latest = &panic;
  progress->unwinding.push(&panic);
}

void describePanic(std::string_view text) {
  Progress& own = *progress;
  if (own.unwinding.empty()) return;
  own.latest->text.resize(text.size());
  std::ranges::copy(text, own.latest->text.begin());
  if (own.earlier == nullptr || !onlyPassesOn(text)) return;
  own.latest->needsLook = false;
  own.unwinding.pop();
  raiseAgain(*own.earlier);
}

Panic* takePanicWith(Address payload) {
  if (!history.isUsed()) return nullptr;
  Panic** const found = std::ranges::find(history->panics, payload, &Panic::payload);
  if (found == history->panics.end()) return nullptr;
  (*found)->payload = 0;
  return *found;
}

void resumePanic(Address payload) {
  progress->ofScope.resize(0);  // a scope whose own closure panicked says nothing of its threads
  if (Panic* const panic = takePanicWith(payload)) return raiseAgain(*panic);
  progress->nextSite = kResumedSite;
  beginPanic();
}

void catchPanic(Address payload) {
  Progress& own = *progress;
  own.discards = 0;
  if (own.unwinding.empty()) return;
  Panic& panic = *own.unwinding.back();
  own.unwinding.pop();
  takePanicWith(payload);  // one that was unboxed, and whose address has been used again
  panic.payload = payload;
  if (std::exchange(own.isEnding, false)) {
    own.fatal = &panic;
  } else {
    hand(panic, Sighting::Through::Catch);
  }
}

// The result may have come a long way, through memory or from an executor's task.
void dropPayload(Address payload) {
  Panic* const panic = takePanicWith(payload);
  if (panic == nullptr || progress->discards == 0 || !panic->isResultSeen) return;
  lose(*panic, panic->isOfTask ? "a panic in a task that nobody awaits"
                               : "a panic that is caught and ignored");
}

// The unwinder calls this twice: once it knows that nothing nearer catches, and after the
// clean-ups.
void leaveThreadFunction(bool hasUnwound) {
  Progress& own = *progress;
  if (own.unwinding.empty()) beginPanic();  // an exception of another language
  if (isMainThread()) fail(faultOfUncaught(*own.unwinding.back()));
  own.isEnding = hasUnwound;
}

// Settles the sightings that a call has made, from the one numbered `first`.
void dropSightings(std::size_t first, bool arePoison) {
  using enum Sighting::Through;
  const RunList<Sighting>& sightings = progress->sightings;
  for (std::size_t index = first; index < sightings.size(); index++) {
    const auto [panic, through] = sightings[index];
    if (arePoison != (through == Poison)) continue;
    if (arePoison) {
      panic->poisonSightings--;
    } else {
      lose(*panic, through == Join ? "a panic in a thread whose `join` is ignored"
                                   : "a panic that is caught and ignored");
    }
  }
}

bool isPanicking() { return history.isUsed() && !progress->unwinding.empty(); }

bool mayPoison() { return isPanicking() && machine.step != 0; }

void poisonWithLastEvent() {
  Panic* const panic = progress->unwinding.back();
  panic->poisons = true;
  history->poisonings.push({panic, machine.id, machine.step - 1});
}

std::uint64_t countAt(std::uint64_t site) {
  return history.isUsed() ? std::ranges::count(history->panics, site, &Panic::site) : 0;
}

// Executions that are already judged may have relied on a count, so a change is a restart.
bool learnWhichPanicsVary() {
  bool hasLearnt = false;
  for (ExplicitPanic& known : *explicitPanics) {
    if (!known.varies && countAt(known.site) != known.count) hasLearnt = known.varies = true;
  }
  return hasLearnt;
}

}  // namespace

// A guard that is dropped during a panic sets a flag of one byte just before it unlocks.
void noteRustUnlock() {
  if (!mayPoison()) return;
  const Action& last = machine.graph().at(machine.id, machine.step - 1).action;
  if (last.kind == Kind::Store && last.size == 1) poisonWithLastEvent();
}

void noteOnceLeft() {
  if (mayPoison()) poisonWithLastEvent();
}

void noteOnceEntered() {
  if (!history.isUsed() || machine.step == 0) return;
  const Graph& graph = machine.graph();
  for (const auto [panic, thread, step] : history->poisonings) {
    if (graph.at(machine.id, machine.step - 1).source == graph.stampOf(graph.at(thread, step)))
      hand(*panic, Sighting::Through::Poison);
  }
}

void notePoisonSeen() {
  if (!history.isUsed() || machine.step == 0) return;
  const Graph& graph = machine.graph();
  const Event& look = graph.at(machine.id, machine.step - 1);
  for (const auto [panic, thread, step] : history->poisonings) {
    const Event& store = graph.at(thread, step);
    // A lock that has been moved has a new flag, which no longer says who set it.
    const bool maySetIt = look.source == kInitial || store.action.location == look.action.location;
    if (look.source == graph.stampOf(store) || (maySetIt && machine.isOrdered(thread, step)))
      hand(*panic, Sighting::Through::Poison);
  }
}

void notePacketDropped(Address packet, bool isLastOwner, bool isScoped) {
  if (!history.isUsed()) return;
  if (Panic* const fatal = std::exchange(progress->fatal, nullptr)) {
    fatal->packet = packet;
    fatal->ended = machine.id;
  }
  Panic* const panic = isLastOwner ? panicIn(packet) : nullptr;
  if (panic == nullptr) return;
  if (lastJoined() == panic->ended) {
    panic->packet = 0;
    hand(*panic, Sighting::Through::Join);
  } else if (!isScoped) {
    panic->packet = 0;
    lose(*panic, "a panic in a thread that nobody joins");
  }
}

// The scope panics in its turn. Of several, it passes on one that cannot have been meant.
void noteScopedThreadEnded(Address packet) {
  Panic* const panic = panicIn(packet);
  if (panic == nullptr) return;
  panic->packet = 0;
  progress->ofScope.push(panic);
  const Panic* const other = progress->latest;
  if (other == nullptr || other->thread == machine.id || other->site != 0 || panic->site == 0)
    progress->latest = panic;
}

bool judgePanics(Ending ending) {
  if (ending != Ending::Complete && ending != Ending::Hung) return false;
  RunOutcome& outcome = runOutcome();
  if (ending == Ending::Complete && learnWhichPanicsVary()) return outcome.restart = true;
  if (!history.isUsed()) return false;
  for (const Panic* panic : history->panics) {
    // In a hang, the look may be yet to come. A panic that is already lost is the likely cause.
    if (!panic->isUnseen() || (ending == Ending::Hung && panic->lostAs == nullptr)) continue;
    if (ending == Ending::Complete && panic->site != 0) {
      const auto known = std::ranges::find(*explicitPanics, panic->site, &ExplicitPanic::site);
      if (known == explicitPanics->end()) {
        explicitPanics->push_back({panic->site, countAt(panic->site), false});
        return outcome.restart = true;
      }
      if (!known->varies) continue;
    }
    if (isAllowed(Allowance::ThreadPanic)) continue;
    outcome.fault = faultOfUnseen(*panic);
    return true;
  }
  return false;
}

void failWithLatestPanic(std::string_view opening) {
  if (progress->latest == nullptr) fail(Verdict::Assertion, std::string(opening));
  fail(faultOf(*progress->latest, opening));
}

std::string textOfLatestPanic(ThreadId thread) {
  const Panic* const panic = progress.of(thread).latest;
  return panic != nullptr ? std::string(panic->textView()) : "";
}

void failIfPanicking() {
  if (isPanicking()) failWithLatestPanic("a panic that aborts");
}

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// compile/passes/rust_panics.cpp and compile/support/rust_library.rs make the calls to these.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_panic_is_explicit(std::uint64_t site) { progress->nextSite = site; }

void __heddle_panic_begins() {
  time::noteFailure();
  beginPanic();
}

void __heddle_panic_resumes(const void* payload) { resumePanic(addressOf(payload)); }

void __heddle_panic_is_caught(const void* payload) { catchPanic(addressOf(payload)); }

void __heddle_payload_is_dropped(const void* payload) { dropPayload(addressOf(payload)); }

void __heddle_task_has_panicked() {
  Panic* const panic = progress->latest;
  if (panic != nullptr) panic->needsLook = panic->isOfTask = true;
}

// Which one is not known, so it counts for them all.
void __heddle_kept_result_is_tested() {
  if (!history.isUsed()) return;
  for (Panic* const panic : history->panics) panic->isKeptUntested = false;
}

void __heddle_discard_begins() {
  if (history.isUsed()) progress->discards++;
}

void __heddle_discard_ends() {
  if (history.isUsed() && progress->discards != 0) progress->discards--;
}

void __heddle_panic_says(const char* text, std::size_t size) { describePanic({text, size}); }

_Unwind_Reason_Code __heddle_panic_personality(int /*version*/, _Unwind_Action actions) {
  leaveThreadFunction((actions & _UA_CLEANUP_PHASE) != 0);
  return _URC_CONTINUE_UNWIND;
}

// This and one of the next four enclose a call whose result may tell of a panic.
std::size_t __heddle_count_sightings() { return history.isUsed() ? progress->sightings.size() : 0; }

void __heddle_result_is_used(std::size_t first) {
  if (first < __heddle_count_sightings()) progress->sightings.resize(first);
}

void __heddle_result_is_kept(std::size_t first) {
  for (std::size_t index = first; index < __heddle_count_sightings(); index++) {
    const auto [panic, through] = progress->sightings[index];
    // One that was caught and tested further in has nothing to do with this call's result.
    if (through != Sighting::Through::Poison && panic == progress->latest)
      panic->isKeptUntested = true;
  }
}

void __heddle_thread_result_is_dropped(std::size_t first) {
  if (history.isUsed()) dropSightings(first, false);
  __heddle_result_is_used(first);
}

void __heddle_lock_result_is_dropped(std::size_t first) {
  if (history.isUsed()) dropSightings(first, true);
  __heddle_result_is_used(first);
}

void __heddle_main_returns_error(const char* text, std::size_t size) {
  Point point = here();
  point.stack.clear();  // none of it is the program's any more
  fail({.verdict = heddle::Verdict::Assertion,
        .message = (isInRustTest() ? "the test" : "`main`") +
                   (" returns an error: " + std::string(text, size)),
        .point = point});
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
