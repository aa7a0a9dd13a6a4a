#include "cli/debugger.hpp"

#include <fmt/format.h>

#include <csignal>
#include <fstream>

#include "base/process.hpp"
#include "cli/commands.hpp"
#include "compile/build.hpp"
#include "options/settings.hpp"
#include "report/library_files.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

// The runtime tracks writes by faults and limits runs by a timer. It reports a real crash itself.
constexpr const char* kCommands = R"(
handle SIGSEGV SIGBUS SIGFPE SIGILL SIGVTALRM nostop noprint pass
unset environment LINES
unset environment COLUMNS
set print thread-events off
set print inferior-events off
python
import os.path

def on_load(event):
    if "libheddle-runtime" in (event.new_objfile.filename or ""):
        gdb.events.new_objfile.disconnect(on_load)
        gdb.Breakpoint("__heddle_failure", internal=True).silent = True

gdb.events.new_objfile.connect(on_load)
gdb.execute("run")

def is_users(frame):
    place = frame.find_sal()
    if place.symtab is None or place.line == 0 or gdb.solib_name(frame.pc()):
        return False
    paths = [os.path.normpath(name) for name in (place.symtab.filename, place.symtab.fullname())]
    return not any(
        path.startswith(("{roots}",)) or any(folder in path for folder in ("{folders}",))
        for path in paths
    )

frame = gdb.newest_frame()
while frame is not None and not is_users(frame):
    frame = frame.older()
if frame is None:
    print("The failure is in no frame of the program's own, but its globals can be read.")
else:
    frame.select()
    gdb.execute("frame")
end
)";

}  // namespace

fs::path findDebugger() {
  const std::string chosen = environmentVariable("HEDDLE_GDB");
  if (const std::optional<fs::path> path = findProgram(chosen.empty() ? "gdb" : chosen)) {
    return *path;
  }
  throw compile::BuildError(
      chosen.empty() ? "cannot find gdb; install the Debian package gdb, or set HEDDLE_GDB"
                     : fmt::format("HEDDLE_GDB is `{}`, which is not a program", chosen));
}

int runDebugger(const std::vector<std::string>& program, const std::string& settings,
                const std::vector<std::string>& options, const fs::path& scratch) {
  const fs::path script = scratch / "replay.gdb";
  std::ofstream(script) << fmt::format(
      kCommands, fmt::arg("roots", fmt::join(report::kLibraryRoots, R"(", ")")),
      fmt::arg("folders", fmt::join(report::kLibraryFolders, R"(", ")")));
  setenv(kSettingsVariable, settings.c_str(), 1);

  std::vector<std::string> command{findDebugger(), "-quiet", "-x", script};
  command.insert(command.end(), options.begin(), options.end());
  command.emplace_back("--args");
  command.insert(command.end(), program.begin(), program.end());
  const ExitStatus status = Subprocess::spawn(command).wait();
  std::signal(SIGINT, SIG_IGN);  // any that are pending were meant for gdb
  return status.signal == 0 ? status.code : EXIT_FAILURE;
}

}  // namespace heddle::cli
