#include "runtime/core/faults.hpp"

#include <algorithm>

#include "runtime/core/debugger.hpp"
#include "runtime/core/fibers.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/tracing.hpp"

namespace heddle::runtime {
namespace {

struct Noted {
  std::string_view id;
  Address site;
};

const CheckState<RunOutcome> outcome;
const CheckState<std::vector<Noted>> noted;
const Note<std::vector<Assumption>> allAssumptions("assumptions", mergeLists<Assumption>);

}  // namespace

Point here() {
  Point point{.thread = machine.id,
              .stack = unwindCallStack(),
              .after = machine.concurrent ? machine.execution->currentOf(machine.id) : kInitial};
  stopIfDebuggerTarget(point);
  return point;
}

void fail(Fault fault) {
  machine.observers.faultRaised(fault);
  outcome->fault = std::move(fault);
  leaveRun();
}

void fail(Verdict verdict, std::string message) {
  fail({.verdict = verdict, .message = std::move(message), .point = here()});
}

void unsupported(std::string_view what) {
  fail(Verdict::Unsupported, "Heddle cannot model " + std::string(what));
}

void restartSearch() {
  outcome->restart = true;
  leaveRun();
}

void noteAssumption(report::AssumptionKind kind) { noteAssumptionAt(kind, 0); }

void noteAssumptionAt(report::AssumptionKind kind, Address site) {
  const auto isSame = [&](const Noted& other) { return other.site == site && other.id == kind.id; };
  if (std::ranges::any_of(*noted, isSame)) return;
  noted->push_back({kind.id, site});
  addAssumption(
      {std::string(kind.id), std::string(kind.text), site != 0 ? unwindCallStack() : CallStack{}});
}

void addAssumption(Assumption assumption) { allAssumptions->push_back(std::move(assumption)); }

bool isAllowed(Allowance allowance) {
  if ((machine.settings.allowed & bitOf(allowance)) == 0) return false;
  const AllowanceRow& row = kAllowances[static_cast<std::size_t>(allowance)];
  noteAssumption({row.name, row.assumption});
  return true;
}

RunOutcome& runOutcome() { return *outcome; }
const std::vector<Assumption>& assumptions() { return *allAssumptions; }

}  // namespace heddle::runtime

void __heddle_unsupported(const char* what) { heddle::runtime::unsupported(what); }
