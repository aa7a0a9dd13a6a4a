#include "cli/program_check.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "cli/recipe.hpp"
#include "cli/supervisor.hpp"
#include "compile/build.hpp"
#include "report/print.hpp"
#include "suite/child.hpp"

namespace heddle::cli {
namespace {

constexpr const char* kBuildingMark = "building";  // a file in the scratch folder

std::filesystem::path buildAndNoteRecipe(const compile::BuildRequest& request, Settings& settings) {
  if (settings.checkpointFile.empty() && settings.resumeFile.empty())
    return compile::build(request);
  std::vector<std::filesystem::path> included;
  std::filesystem::path executable = compile::build(request, included);
  settings.recipe = recipeFor(request, included);
  return executable;
}

// Returns only on failure.
int buildAndBecome(const compile::BuildRequest& request, Settings settings) {
  try {
    const auto start = std::chrono::steady_clock::now();
    const std::filesystem::path mark = request.scratch.parent_path() / kBuildingMark;
    std::ofstream(mark).close();
    const std::filesystem::path executable = buildAndNoteRecipe(request, settings);
    std::filesystem::remove(mark);
    settings.buildSeconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    setenv(kSettingsVariable, encodeSettings(settings).c_str(), 1);
    // The program sees the same name in every run, whatever the temporary folder is called.
    replaceProcess(executable, {request.sources.front().stem()});
  } catch (const std::exception& error) {
    return report::printError(error.what(), settings);
  }
}

std::string describeEarlyEnd(ExitStatus status, bool wasBuilding) {
  if (status.signal == 0) {
    return fmt::format("the check ended with status {} before it gave a verdict", status.code);
  }
  const int signal = status.signal;
  if (wasBuilding && signal == SIGSEGV) {
    return "the compiler crashed while it built the program, as it does on source that is nested "
           "thousands of levels deep";
  }
  return fmt::format("the check was ended by signal {} ({}) before it gave a verdict{}", signal,
                     strsignal(signal), signal == SIGKILL ? "; memory may have run out" : "");
}

int runToVerdict(Supervisor& supervisor, Settings& settings, const std::function<int()>& job) {
  settings.receiptFile = supervisor.scratch() / "receipt";
  if (!settings.resumeFile.empty()) supervisor.letJobFinish();
  const ExitStatus status = supervisor.run(job);
  if (supervisor.wasInterrupted()) return exitCodeOf(Verdict::Error, false);
  int exitCode = 0;
  if (std::ifstream(settings.receiptFile) >> exitCode) return exitCode;
  settings.receiptFile.clear();
  const bool wasBuilding = exists(supervisor.scratch() / kBuildingMark);
  return report::printError(describeEarlyEnd(status, wasBuilding), settings);
}

}  // namespace

int checkProgram(compile::BuildRequest request, Settings settings) {
  Supervisor supervisor;
  request.scratch = supervisor.scratch() / "build";
  std::filesystem::create_directory(request.scratch);
  return runToVerdict(supervisor, settings, [&] { return buildAndBecome(request, settings); });
}

int runSupervised(Settings settings, const Job& job) {
  Supervisor supervisor;
  return runToVerdict(supervisor, settings, [&] {
    try {
      return job(supervisor.scratch(), settings);
    } catch (const std::exception& error) {
      return report::printError(error.what(), settings);
    }
  });
}

int checkExecutable(suite::Test program) {
  Supervisor supervisor;
  return runToVerdict(supervisor, program.settings,
                      [&]() -> int { suite::become(program, program.settings); });
}

}  // namespace heddle::cli
