#include "modes/lin/reference.hpp"

#include <algorithm>

#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/memory/snapshots.hpp"

namespace heddle::runtime::lin {
namespace {

// One run is nearly always enough. A structure with a thread of its own may need more, before that
// thread has answered in time.
class UntilComplete : public Program {
 public:
  explicit UntilComplete(Program& program) : program_(program) {}

  [[nodiscard]] std::uint32_t roots() const override { return program_.roots(); }

  RunEnd run(Execution& execution) override {
    constexpr std::uint32_t kMostRuns = 100'000;
    const RunEnd end = program_.run(execution);
    isComplete = end == RunEnd::Complete;
    isCut = isCut || std::ranges::any_of(machine.threads, [](const auto& thread) {
              return machine.exists(*thread) && thread->stop == Stop::Bound;
            });
    if (end != RunEnd::Discarded) return RunEnd::Halt;
    if (++runs_ < kMostRuns) return end;
    runOutcome().fault = {.verdict = Verdict::Incomplete,
                          .message = "no way was found to make a client's calls one at a time"};
    return RunEnd::Halt;
  }

  bool isComplete = false;
  bool isCut = false;

 private:
  Program& program_;
  std::uint32_t runs_ = 0;
};

std::string troubleOf(const std::optional<Fault>& fault) {
  if (!fault) return "fails an assumption";
  if (fault->verdict == Verdict::Deadlock || fault->verdict == Verdict::Livelock)
    return "waits for ever";
  return "ends in " +
         (fault->message.empty() ? std::string(phraseOf(fault->verdict)) : fault->message);
}

}  // namespace

Reference::Run Reference::rehearse(const Sequence& sequence) {
  const Rehearsal rehearsal{&client_, sequence, approach_.place};
  Execution* const interrupted = machine.execution;
  UntilComplete program(program_);
  Search search(program, {.model = machine.settings.search.model});
  setRehearsal(&rehearsal);
  const Search::Entered entered = search.enter(approach_.events);
  if (entered == Search::Entered::Ready) static_cast<void>(search.run());
  setRehearsal(nullptr);

  Run run;
  const ClientRun* state = clientRun();
  const bool hasEnded = program.isComplete && state != nullptr && state->hasEnded;
  if (hasEnded) state->observe(run.observation);
  returnToFirstSnapshot();  // any later one is this search's own
  machine.execution = interrupted;
  if (hasEnded) return run;

  std::optional<Fault>& fault = runOutcome().fault;
  if (entered == Search::Entered::Mismatched || program.isComplete) {
    fault = {.verdict = Verdict::Unsupported,
             .message =
                 "the program exits or acts differently when a client's calls are made one "
                 "at a time"};
  }
  if (runOutcome().restart || (fault && !isBug(fault->verdict))) throw Interruption{RunEnd::Halt};
  if (!fault && program.isCut) throw Interruption{RunEnd::Discarded};
  // The search itself comes to such a bug, in the execution that has this order.
  run.trouble = troubleOf(std::exchange(fault, std::nullopt));
  return run;
}

const Reference::Run& Reference::runOf(const Sequence& sequence) {
  const auto known = runs_.find(sequence);
  return known != runs_.end() ? known->second
                              : runs_.emplace(sequence, rehearse(sequence)).first->second;
}

const Reference::Run& Reference::runFrom(const Sequence& beginning, const Sequence& rest) {
  const auto known = runs_.lower_bound(beginning);
  if (known != runs_.end() &&
      std::ranges::mismatch(beginning, known->first).in1 == beginning.end()) {
    return known->second.trouble.empty() ? known->second : runOf(beginning);
  }
  Sequence whole = beginning;
  whole.insert(whole.end(), rest.begin(), rest.end());
  const Run& run = runOf(whole);
  return run.trouble.empty() ? run : runOf(beginning);
}

}  // namespace heddle::runtime::lin
