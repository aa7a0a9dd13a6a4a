// Ways for a run to end early, and the notes that go with a result.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "options/allowances.hpp"
#include "report/assumption.hpp"
#include "runtime/core/evidence.hpp"
#include "runtime/core/fatal.hpp"

namespace heddle::runtime {

// Where the running thread is.
[[nodiscard]] Point here();

// These end the run and the search. The fiber is left as it is, without unwinding.
[[noreturn]] void fail(Fault fault);
[[noreturn]] void fail(Verdict verdict, std::string message);
// `what` is a noun phrase: "a call to `fork`".
[[noreturn]] void unsupported(std::string_view what);

// Ends the run and starts the search again, because the runtime has learnt something.
[[noreturn]] void restartSearch();

// Lists something that the verdict rests on, once for each id and site. The id must be a literal.
void noteAssumption(report::AssumptionKind kind);
void noteAssumptionAt(report::AssumptionKind kind, Address site);

// For one whose text is put together at run time.
void addAssumption(Assumption assumption);

// Whether the user has declared this kind of failure intended. Ask only when the program has just
// committed it, since a yes is listed as an assumption.
[[nodiscard]] bool isAllowed(Allowance allowance);

// What the run that just ended left for the checker.
struct RunOutcome {
  std::optional<Fault> fault;
  bool restart = false;
};
[[nodiscard]] RunOutcome& runOutcome();
[[nodiscard]] const std::vector<Assumption>& assumptions();

}  // namespace heddle::runtime
