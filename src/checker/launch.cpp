#include "checker/launch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/process.hpp"
#include "checker/process.hpp"
#include "modes/google_test/google_test.hpp"
#include "options/launch.hpp"
#include "report/text.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/machine.hpp"

namespace heddle::runtime {
namespace {

namespace fs = std::filesystem;

fs::path ownPath() { return fs::read_symlink("/proc/self/exe"); }

[[noreturn]] void become(const fs::path& program, const std::vector<std::string>& arguments,
                         const std::string& stage) {
  setenv(kStageVariable, stage.c_str(), 1);
  const itimerval stopped{};
  setitimer(ITIMER_VIRTUAL, &stopped, nullptr);  // it would outlive its handler
  std::fflush(nullptr);
  try {
    replaceProcess(program, arguments);
  } catch (const std::system_error& error) {
    giveUp(error.what());
  }
}

[[noreturn]] void handOver(const char* kind, const std::string& stage) {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&launch), &library);
  const fs::path heddle = fs::path(library.dli_fname).parent_path().parent_path() / "bin/heddle";
  std::vector<std::string> arguments{heddle, kLaunchCommand, kind, ownPath()};
  arguments.insert(arguments.end(), process().launch.arguments.begin(),
                   process().launch.arguments.end());
  become(heddle, arguments, stage);
}

// A Makefile need not relink a program when its shared library changes.
void requireFresh(const char* libraries) {
  for (const char* path = libraries; *path != '\0'; path += std::strlen(path) + 1) {
    std::error_code gone;
    if (fs::last_write_time(path, gone) > fs::last_write_time(ownPath())) {
      giveUp(fmt::format("`{}` has changed since it was copied into this program; link `{}` again",
                         path, ownPath().string()));
    }
  }
}

// Of Autoconf and CMake.
bool isProbe() {
  const std::string name = ownPath().filename();
  return name == "conftest" || name.starts_with("cmTC_");
}

bool isUnderCtest() {
  return !environmentVariable("CTEST_INTERACTIVE_DEBUG_MODE").empty() ||
         !environmentVariable("DASHBOARD_TEST_FROM_CTEST").empty();
}

std::string chooseStage(bool hasSettings) {
  std::string stage = environmentVariable(kStageVariable);
  unsetenv(kStageVariable);
  if (!stage.empty()) return stage;
  if (hasSettings) return "check";
  if (process().launch.isQuery) return "plain";
  stage = environmentVariable(kRunVariable);
  if (stage.empty()) return "auto";
  if (stage == "auto" || stage == "check" || stage == "plain") return stage;
  giveUp(fmt::format("{} must be auto, check or plain, not `{}`", kRunVariable,
                     report::printable(stage)));
}

[[noreturn]] void answerQuery(const std::string& output, int status) {
  std::fwrite(output.data(), 1, output.size(), stdout);
  std::fflush(stdout);
  _exit(status);
}

}  // namespace

bool launch(char** argv) try {
  const auto* libraries = static_cast<const char*>(dlsym(RTLD_DEFAULT, kProjectSymbol));
  if (libraries == nullptr) return false;
  Launch& launch = process().launch;
  launch.isProject = true;
  for (char** argument = argv; *argument != nullptr; argument++) {
    launch.arguments.emplace_back(*argument);
  }
  requireFresh(libraries);
  const bool isSuite = isGoogleTest();
  launch.isQuery = isProbe() || (isSuite && runsNoGoogleTest(launch.arguments));
  const bool hasSettings = std::getenv(kSettingsVariable) != nullptr;
  const std::string stage = chooseStage(hasSettings);
  if (stage == "plain") return true;
  launch.isAutomatic = stage == "auto";
  if (hasSettings) return false;
  if (!launch.isQuery && (isSuite || !environmentVariable(kOptionsVariable).empty())) {
    handOver(isSuite ? kGoogleTestKind : kProgramKind, stage);
  }
  Settings settings;
  settings.showOutput = true;
  if (launch.isQuery) settings.search.maxExecutions = 1;
  setenv(kSettingsVariable, encodeSettings(settings).c_str(), 1);
  // That has moved the environment to the heap, where the program would be out of bounds.
  become(ownPath(), launch.arguments, stage);
} catch (const std::exception& error) {
  giveUp(error.what());
}

bool mayBeTest() {
  return !process().launch.isQuery && environmentVariable(kRunVariable) != "plain";
}

void noteExitStatus(int status) {
  constexpr int kStatusBits = 0xff;  // the parent learns no others
  if ((status & kStatusBits) == 0) return;
  // A build that only asks for the status must get it, whatever is allowed.
  if (!process().launch.isQuery && isAllowed(Allowance::ExitStatus)) return;
  process().launch.status = status;
  fail(Verdict::Assertion,
       fmt::format("the program exits with status {} (if that is intended, --allow exit-status)",
                   status));
}

void concludeLaunch(const report::Result& result) {
  const Launch& launch = process().launch;
  const bool exited = launch.status != 0 && result.verdict == Verdict::Assertion;
  if (launch.isQuery && exited) answerQuery(result.findings[0].output, launch.status);
  if (launch.isQuery && (result.verdict == Verdict::Ok || result.verdict == Verdict::Incomplete)) {
    if (result.executions > 0) answerQuery(result.output, 0);
  }
  if (!launch.isAutomatic || machine.threads.size() > 1) return;

  const bool isChecked = result.verdict == Verdict::Ok || exited;
  if (!isChecked) {
    const bool isBounded = machine.settings.search.timeoutSeconds > 0;
    if (result.verdict == Verdict::Incomplete && isBounded) return;
    // Without its input, a generator may well fail.
    if (isUnderCtest() ||
        (isBug(result.verdict) && !report::contains(result.assumptions, report::kEmptyInput)))
      return;
    fmt::print(stderr, "heddle: `{}` is NOT CHECKED, and runs as an ordinary program: {}\n",
               report::printable(ownPath().filename().string()),
               report::contains(result.assumptions, report::kEmptyInput)
                   ? "it reads standard input"
                   : report::printable(result.findings[0].message));
  }
  become(ownPath(), launch.arguments, "plain");
}

void restartAsCheck() { become(ownPath(), process().launch.arguments, "check"); }

}  // namespace heddle::runtime
