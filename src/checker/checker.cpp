#include "checker/checker.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include "checker/attachments.hpp"
#include "checker/foreign_code.hpp"
#include "checker/launch.hpp"
#include "explore/floor.hpp"
#include "modes/fixes/fix.hpp"
#include "modes/inputs/other_inputs.hpp"
#include "report/print.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/memory/baseline.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {

namespace {

void checkSizeOfGlobals() {
  constexpr std::uint64_t kMostMiB = 1024;
  std::uint64_t size = 0;
  for (const Range& range : image().constant) size += range.end - range.begin;
  for (const Range& range : image().writable) size += range.end - range.begin;
  if (size <= kMostMiB << 20) return;
  throw std::runtime_error(fmt::format(
      "the program has {} MiB of global variables, and the limit is {} MiB", size >> 20, kMostMiB));
}

void setUpMemory() {
  checkSizeOfGlobals();
  const auto markLive = [](const std::vector<Range>& ranges, std::uint8_t flags) {
    for (const Range& range : ranges) {
      for (Address address = range.begin; address < roundUp(range.end, kGranule);
           address += kGranule) {
        cellOf(address) = {.head = 0, .live = 0xff, .undefined = 0, .flags = flags};
      }
    }
  };
  markLive(image().constant, Cell::kConstant);
  markLive(image().writable, 0);
  machine.writableGlobals = image().writable;
  const auto* program = static_cast<const abi::Program*>(dlsym(RTLD_DEFAULT, abi::kProgramSymbol));
  if (program == nullptr) giveUp("this executable was not built by Heddle");
  registerGlobals({program->globalsBegin, program->globalsEnd});
}

void* startProgram(void* invocation) {
  rejectEarlyThreads();
  const auto [main, argc, argv] = *static_cast<const Invocation*>(invocation);
  runProgram(main, argc, argv);
}

}  // namespace

Checker::PreparedMachine::PreparedMachine(Settings settings, Invocation invocation)
    : MachineLifetime(std::move(settings)) {
  attachAll(machine.observers);
  setUpMemory();
  noteArguments(invocation.argc, invocation.argv);
}

Checker::PreparedMachine::~PreparedMachine() { dropBaseline(); }

Checker::Checker(Settings settings, Invocation invocation)
    : machine_(std::move(settings), invocation), invocation_(invocation) {}

int Checker::run() {
  runStartUp(startProgram, &invocation_, reinterpret_cast<Address>(invocation_.main));
  const SearchResult result = driver_.run();
  for (const Cut& cut : cuts()) reporter_.addCut(cut.message, cut.stack);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  program_.concludeClients();
  if (machine.settings.timeFloor && result.end == SearchResult::End::Exhausted)
    reporter_.result().floorSeconds = timeOneRun(program_, machine.settings.search.model);
  const report::Result& conclusion = reporter_.finish(result, assumptions(), spent.count());
  concludeLaunch(conclusion);
  tryOtherInputs(reporter_.result(), [this] { driver_.cleanUp(); });
  addFix(reporter_);
  const int exitCode = report::print(conclusion, machine.settings);
  if (exitCode != exitCodeOf(Verdict::Error, false)) driver_.cleanUp();
  return exitCode;
}

Settings takeSettings() {
  const char* text = std::getenv(kSettingsVariable);
  if (text == nullptr) return {};
  Settings settings = decodeSettings(text);
  unsetenv(kSettingsVariable);
  return settings;
}

}  // namespace heddle::runtime
