#include "suite/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "options/output_files.hpp"

namespace heddle::suite {
namespace {

constexpr int kCannotRun = 127;

std::string describeEnd(ExitStatus status) {
  if (status.signal == 0) return fmt::format("ended with status {}", status.code);
  return fmt::format("was ended by signal {} ({}{})", status.signal, strsignal(status.signal),
                     status.signal == SIGKILL ? "; memory may have run out" : "");
}

}  // namespace

void become(const Test& test, const Settings& settings) try {
  std::error_code error;
  const std::filesystem::path executable = absolute(test.executable, error);
  if (!test.folder.empty()) {
    current_path(test.folder, error);
    if (error)
      throw std::system_error(error, fmt::format("cannot enter `{}`", test.folder.string()));
  }
  for (const std::string& variable : test.environment) putenv(const_cast<char*>(variable.c_str()));
  setenv(kSettingsVariable, encodeSettings(settings).c_str(), 1);
  replaceProcess(executable, test.arguments.empty() ? Command{executable} : test.arguments);
} catch (const std::system_error& error) {
  fmt::print(stderr, "{}\n", error.what());
  _exit(kCannotRun);
}

Child::Child(const Test& test, const Settings& settings, double graceSeconds) : test_(test) {
  const double timeout = test.settings.search.timeoutSeconds;
  mostSeconds_ = timeout > 0 ? timeout + graceSeconds : 0;
  start(settings);
}

void Child::start(Settings settings) try {
  result_ = makeMemoryFile();
  Pipe pipe = makePipe();
  output_ = std::move(pipe.reader);
  fcntl(output_.number(), F_SETFL, O_NONBLOCK);
  settings.format = Format::Human;
  settings.keepsPicture = settings.wantsPicture();
  options::copyReportFiles({}, settings);
  settings.receiptFile.clear();
  process_ = Subprocess::fork(
      [&]() -> int {
        settings.resultFile = result_.keepAcrossExec();
        become(test_, settings);
      },
      Streams::capturedIn(pipe.writer.number()));
} catch (const std::system_error& error) {
  startError_ = error.what();
}

double Child::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::optional<Outcome> Child::poll() {
  if (!startError_.empty()) return failure(startError_);
  if (readToEnd(output_, text_)) return conclude(process_.wait());
  if (mostSeconds_ == 0 || seconds() < mostSeconds_) return std::nullopt;
  process_.kill();
  // Not `incomplete`, which --allow-incomplete lets pass: it may have been explaining a bug.
  return failure(
      fmt::format("the check was killed after {:g} s, long past its time limit", mostSeconds_));
}

Outcome Child::conclude(ExitStatus status) const {
  std::string json;
  readToEnd(result_, json);
  std::optional<Outcome> outcome = parseOutcome(json);
  if (!outcome) {
    return failure(fmt::format("the check {} before it gave a verdict", describeEnd(status)));
  }
  outcome->report = text_;
  outcome->seconds = seconds();
  return *outcome;
}

Outcome Child::failure(const std::string& message) const {
  const std::string said = text_.empty() ? "" : "\n" + withoutColours(text_);
  Outcome outcome = errorOutcome(message + said, test_.settings.search.model);
  outcome.seconds = seconds();
  return outcome;
}

}  // namespace heddle::suite
