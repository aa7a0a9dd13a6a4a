// The answer to one check, as plain data. Front ends fill it in, and each printer only reads it.
//
// Any string here may hold the user's own bytes. Printers escape them; nobody else does.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/memory_model.hpp"
#include "report/assumption.hpp"
#include "report/chart.hpp"
#include "report/execution_record.hpp"
#include "report/fix.hpp"
#include "report/history.hpp"
#include "report/source.hpp"
#include "report/verdict.hpp"

namespace heddle::report {

// A remark to be shown under a source line.
struct Label {
  SourcePosition position;
  std::string text;
  std::uint32_t traceLine = 0;  // from 1; 0 if it has none
};

struct Frame {
  std::string function;
  SourcePosition position;
  bool library = false;  // in a system header or a standard library
};

struct StackTrace {
  std::string role;  // what happened there: "write", "freed", "waits"
  std::uint32_t thread = 0;
  std::vector<Frame> frames;  // innermost first
  SourcePosition started;     // where the thread was spawned
};

struct Picture;

// The steps of the failing execution that are worth reading, in the order in which they ran.
struct Trace {
  struct Thread {
    std::uint32_t id = 0;
    std::string function;
  };
  // Line i is known as (i + 1) throughout its finding.
  struct Line {
    std::uint32_t thread = 0;
    std::string text;
    SourcePosition position;
    std::uint64_t skippedBefore = 0;  // steps cut, for length, since the previous line
    std::uint32_t source = 0;         // the line whose write it reads; 0 if there is none
    bool synchronises = false;        // with that line
  };

  std::vector<Thread> threads;  // at least those that have a line
  std::vector<Line> lines;
  std::uint64_t steps = 0;                 // in the whole execution
  std::shared_ptr<const Picture> picture;  // of the whole, for a page; else it draws the lines
};

// A suggested replacement for one source line.
struct Edit {
  SourcePosition position;
  std::string before;
  std::string after;
};

// One edge of a cycle that no interleaving can have.
struct CycleLink {
  std::string relation;    // "po", "spawn", "join", "rf", "sync", "mo" or "fr"
  std::uint32_t from = 0;  // both are lines of the trace, from 1; 0 if it has none for that end
  std::uint32_t to = 0;
};

// A bug, or the reason for an `error`, `incomplete` or `unsupported` verdict.
struct Finding {
  Verdict verdict = Verdict::Error;
  std::string message;        // a headline; a compiler's diagnostics may follow on more lines
  std::vector<Label> labels;  // the first is where it went wrong
  std::vector<StackTrace> stacks;
  std::vector<std::string> notes;
  Trace trace;
  std::optional<Chart> chart;      // of a protocol
  std::optional<History> history;  // of a data structure's client
  std::vector<std::string> why;    // sentences
  std::string help;
  std::vector<Edit> edits;
  std::string output;  // what the program printed in this execution
  std::optional<Fix> fix;
  std::vector<CycleLink> cycle;  // of a program that is not robust
};

struct LitmusOutcome {
  std::uint64_t states = 0;
  std::string observation;  // Never, Sometimes or Always
  std::string listing;      // for people: the states and the observation in herd7's form
};

// What `heddle merge` needs from one shard of a search.
struct Shard {
  std::uint64_t index = 0;  // from 1
  std::uint64_t count = 0;
  std::string search;       // a hash of the program and the settings
  std::string partition;    // and of how the search was divided
  bool isWhole = false;     // it took on the whole search
  bool isFinished = false;  // with nothing found, and nothing left out
  bool sawFailedAssumption = false;
  std::vector<std::string> missedGoals;  // the messages of those that it never reached
};

struct SizeEstimate {
  double executions = 0;
  double blocked = 0;
  double seconds = 0;  // for one worker
  bool isExact = false;
};

// How a search was shared among workers. The times are processor times.
struct Sharing {
  std::uint64_t leases = 0;
  std::uint64_t items = 0;
  std::uint64_t steals = 0;
  std::uint64_t deaths = 0;
  std::uint64_t bytes = 0;
  double coordinatorSeconds = 0;
  std::vector<double> workerSeconds;
};

// The size of a search that decides robustness from states, and so counts no executions.
struct StateSearch {
  std::uint64_t states = 0;
  bool isObservational = false;
};

// The other counts of a protocol's search. Result::executions has the full executions.
struct ProtocolCounts {
  std::uint64_t deadlocked = 0;
  std::uint64_t errors = 0;
  std::uint64_t nonterminating = 0;
  bool isExhaustive = false;
};

struct Result {
  Verdict verdict = Verdict::Ok;
  MemoryModel model = MemoryModel::Rc11;
  std::uint64_t executions = 0;
  std::uint64_t blocked = 0;
  std::vector<Finding> findings;
  std::vector<Assumption> assumptions;
  std::vector<ExecutionRecord> graphs;  // only under --print-executions or --dot
  std::optional<LitmusOutcome> litmus;
  std::string output;  // the program's own, under Settings::showOutput
  double buildSeconds = 0;
  double exploreSeconds = 0;
  std::optional<double> floorSeconds;  // of one execution with no search
  std::string checkpoint;              // the file that holds the failure
  bool isTolerated = false;          // an `incomplete` with exit code 0: only loom's bounds cut it
  bool isReplayed = false;           // from that file, without a search
  std::vector<std::string> remarks;  // the last lines of the report
  std::optional<Shard> shard;
  std::optional<SizeEstimate> estimate;
  std::optional<Sharing> sharing;
  std::optional<StateSearch> stateSearch;
  std::optional<ProtocolCounts> protocol;
  std::optional<Fix> relaxation;  // of `heddle relax`
};

// A protocol has no memory model, and this name stands in its place.
constexpr std::string_view kMessagesModel = "messages";

[[nodiscard]] inline std::string_view modelNameOf(const Result& result) {
  return result.protocol ? kMessagesModel : nameOf(result.model);
}

}  // namespace heddle::report
