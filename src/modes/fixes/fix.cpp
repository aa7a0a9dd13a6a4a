#include "modes/fixes/fix.hpp"

#include <system_error>

#include "diagnostics/owners.hpp"
#include "fixes/strengthen.hpp"
#include "modes/replay/checkpoints.hpp"
#include "runtime/core/machine.hpp"
#include "workers/clock.hpp"

namespace heddle::runtime {
namespace {

// The budget is processor time, so that a busy machine finds the same fix. This bounds the wait.
constexpr double kMostSlowdown = 15;

bool wantsFix(const report::Result& result, const Settings& settings) {
  const MemoryModel model = settings.search.model;
  return isBug(result.verdict) && settings.fixSeconds > 0 && !settings.debug &&
         model != MemoryModel::Sc && machine.threads.size() > 1;
}

}  // namespace

void addFix(Reporter& reporter) {
  const Settings& settings = machine.settings;
  report::Result& result = reporter.result();
  if (!wantsFix(result, settings)) return;
  double patience = kMostSlowdown * settings.fixSeconds;
  if (settings.search.timeoutSeconds > 0)
    patience = std::min(patience, settings.search.timeoutSeconds - result.exploreSeconds);

  fixes::Subject subject{
      {.executable = "/proc/self/exe", .arguments = programArguments(), .settings = settings},
      [&](const CallStack& stack) { return findCallers(reporter.symbolizer(), stack); }};
  subject.test.settings.workers = 1;  // only its own processor time is counted
  std::optional<report::Fix>& fix = result.findings.front().fix;
  try {
    fix = fixes::findFix(std::move(subject), {settings.fixSeconds, workers::now() + patience});
  } catch (const std::system_error& error) {
    fix = {.summary = error.what()};
  }
}

}  // namespace heddle::runtime
