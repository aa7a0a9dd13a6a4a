#include "modes/replay/checkpoints.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>

#include "base/hash.hpp"
#include "base/process.hpp"
#include "runtime/core/debugger.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/state.hpp"
#include "workers/origin.hpp"

namespace heddle::runtime {
namespace {

namespace fs = std::filesystem;
using workers::SavedFile;

constexpr const char* kOwnExecutable = "/proc/self/exe";

const CheckState<std::vector<std::string>> arguments;
const CheckState<char**> programName;

// Its graph must outlive the report, and a debugger's look at the threads.
const CheckState<std::optional<Search>> latestSearch;

// As the user named it to `heddle replay`, which may have passed on a copy.
const std::string& nameOfCheckpoint() {
  const Settings& settings = machine.settings;
  return settings.subject.empty() ? settings.checkpointFile : settings.subject;
}

// The runtime's own heap follows the executable, where the program may touch only its globals.
char* copyForProgram(const std::string& text) {
  void* pages =
      mmap(nullptr, text.size() + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  text.copy(static_cast<char*>(pages), text.size());
  return static_cast<char*>(pages);
}

}  // namespace

void noteArguments(int argc, char** argv) {
  arguments->assign(argv, argv + argc);
  *programName = argv;
}

const std::vector<std::string>& programArguments() { return *arguments; }

std::string runtimeLibraryPath() {
  Dl_info library{};
  dladdr(&machine, &library);
  return library.dli_fname;
}

workers::Origin currentOrigin(SavedFile::Kind kind) {
  static const std::uint64_t kProgram = workers::hashOfExecutable(kOwnExecutable);
  static const std::uint64_t kEngine = workers::hashOfExecutable(runtimeLibraryPath());
  const Settings& settings = machine.settings;
  std::error_code ignored;
  workers::Origin origin{.program = kProgram,
                         .engine = kEngine,
                         .settings = workers::decisiveSettings(settings, kind),
                         .arguments = *arguments,
                         .executable = fs::read_symlink(kOwnExecutable, ignored),
                         .folder = fs::current_path(ignored),
                         .recipe = settings.recipe,
                         .racesFile = settings.racesFile,
                         .limits = workers::limitsOf(settings)};
  if (!settings.racesFile.empty()) {
    origin.races = hashOf(workers::readWholeFile(settings.racesFile));
  }
  return origin;
}

Reproduction reproduce(CheckedProgram& program, const Subtree& graph) {
  std::optional<Search>& search = *latestSearch;
  search.emplace(program, machine.settings.search);
  const Search::Entered entered = search->enter(graph);
  if (entered == Search::Entered::Mismatched) return Reproduction::Missed;
  if (entered == Search::Entered::Ready) {
    const std::uint32_t size = search->graph().size();
    if (search->visit() != RunEnd::Halt) return Reproduction::Missed;
    // So that the trace is the one that the search itself would have told.
    while (search->graph().size() > size) search->graph().removeLast();
  }
  if (runOutcome().restart) return Reproduction::Learnt;
  if (machine.execution->divergent() != kNoThread) return Reproduction::Missed;
  return program.explain(search->graph()) ? Reproduction::Reported : Reproduction::Learnt;
}

Checkpoint::Checkpoint(CheckedProgram& program, Reporter& reporter)
    : program_(program), reporter_(reporter) {
  const Settings& settings = machine.settings;
  if (settings.replay) {
    open();
    **programName = copyForProgram(saved_->origin.arguments.front());  // gdb gives another
    if (settings.debug && fit_ != Fit::None) setDebuggerTarget(saved_->failure);
    if (fit_ == Fit::None) giveUpReplay(misfit_);
  } else if (std::error_code ignored;
             settings.reuseCheckpoint && fs::exists(settings.checkpointFile, ignored)) {
    try {
      open();
    } catch (const std::runtime_error&) {
      saved_.reset();  // it is only a short cut, and the search will replace it
    }
  }
}

void Checkpoint::open() {
  saved_ = workers::readSavedFile(machine.settings.checkpointFile, SavedFile::Kind::Checkpoint);
  const workers::Origin current = currentOrigin(saved_->kind);
  const workers::Mismatch mismatch = workers::findMismatch(saved_->origin, current, saved_->kind);
  if (mismatch.kind == workers::Mismatch::Kind::OtherCheck) {
    throw workers::FileError(fmt::format("`{}` is stale: {}", nameOfCheckpoint(), mismatch.cause));
  }
  misfit_ = mismatch.cause;
  if (saved_->origin.program != current.program) return;
  fit_ = mismatch.kind == workers::Mismatch::Kind::None ? Fit::Exact : Fit::OtherRuntime;
}

bool Checkpoint::replay() {
  if (fit_ == Fit::None) return false;
  if (fit_ == Fit::OtherRuntime && !recursInChild()) {
    giveUpReplay(misfit_);
    return false;
  }
  const std::string refinements = program_.refinements();
  hasReplayed_ = reproduceSaved();
  if (hasReplayed_) return true;
  if (machine.settings.replay) loadShared(saved_->state.notes, Sharing::Premise);
  program_.setRefinements(refinements);
  giveUpReplay(
      "the program no longer repeats that failure, so something that it reads has changed");
  return false;
}

bool Checkpoint::reproduceSaved() {
  const workers::SearchState& state = saved_->state;
  program_.setRefinements(state.refinements);
  loadShared(state.notes, "threads");
  if (reproduce(program_, state.left.front().subtree) != Reproduction::Reported) return false;
  loadShared(state.notes, Sharing::Note);
  return true;
}

// What another runtime has saved may mean anything to this one. So a child tries it first, where it
// can do no harm, and only the very same failure shows that it still means what it did.
bool Checkpoint::recursInChild() try {
  const auto attempt = [this] {
    try {
      program_.afterFork();
      const bool recurs = reproduceSaved() && reporter_.hasBug() &&
                          describeForDebugger(reporter_.lastFault()) == saved_->failure;
      return recurs ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception&) {
      return EXIT_FAILURE;
    }
  };
  return Subprocess::fork(attempt, Streams::capturedIn(Streams::kNull)).wait().succeeded();
} catch (const std::system_error&) {
  return false;
}

void Checkpoint::giveUpReplay(const std::string& cause) {
  fit_ = Fit::None;
  if (!machine.settings.replay) return;
  workers::announceRestart(workers::describeNewSearch(nameOfCheckpoint(), cause),
                           reporter_.result().remarks);
}

// Another environment is the likely reason when a replay does not end in the saved failure, and
// must not pass for a fix. After a new search that finds a bug, it is only worth a remark.
void Checkpoint::checkPremises() {
  try {
    loadShared(saved_->state.notes, Sharing::Premise);
  } catch (const MalformedBytes&) {
    if (fit_ == Fit::Exact) throw;
  } catch (const std::runtime_error& error) {
    if (fit_ != Fit::None || !reporter_.hasBug()) throw;
    reporter_.result().remarks.emplace_back(error.what());
  }
}

void Checkpoint::settle(const std::optional<workers::Halt>& halt) {
  const Settings& settings = machine.settings;
  const std::string& path = settings.checkpointFile;
  if (path.empty()) return;
  report::Result& result = reporter_.result();
  if (settings.replay) {
    const bool isSame = describeForDebugger(reporter_.lastFault()) == saved_->failure;
    // A failure before the first thread, or in a loom model, comes before any call of `replay`.
    if (fit_ == Fit::OtherRuntime && !hasReplayed_) giveUpReplay(misfit_);
    if (fit_ == Fit::None || !isSame) checkPremises();
  }
  result.isReplayed = hasReplayed_ || (settings.replay && halt && fit_ == Fit::Exact);
  const bool mayReplace = !settings.replay || settings.reuseCheckpoint;
  try {
    if (halt && !result.isReplayed && mayReplace) {
      workers::writeSavedFile(path, {.origin = currentOrigin(SavedFile::Kind::Checkpoint),
                                     .state = {.left = {{halt->graph}},
                                               .refinements = halt->refinements,
                                               .notes = program_.notes()},
                                     .failure = describeForDebugger(reporter_.lastFault())});
    } else if (!halt && !result.isReplayed) {
      if (std::error_code ignored; settings.reuseCheckpoint && fs::exists(path, ignored)) {
        workers::requireReplaceable(path);
        fs::remove(path, ignored);
      }
      return;
    }
  } catch (const workers::FileError& error) {
    if (halt) result.remarks.push_back(fmt::format("no checkpoint is saved: {}", error.what()));
    return;
  }
  result.checkpoint = path;
  if (settings.debug) return stopInDebugger(reporter_.lastFault());
  if (settings.replay) return;
  result.remarks.push_back("to replay it (add --debug for gdb): heddle replay " +
                           workers::quoted(path.starts_with('-') ? "./" + path : path));
}

}  // namespace heddle::runtime
