#include "cli/robust_tpl.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <cstring>

#include "report/input_file.hpp"
#include "report/print.hpp"
#include "report/text.hpp"
#include "suite/records.hpp"
#include "tpl/check.hpp"
#include "tpl/header.hpp"
#include "tpl/parser.hpp"
#include "tpl/promela.hpp"
#include "tpl/robust.hpp"

namespace heddle::cli {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void write(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return;
  }
  const char* cause = std::strerror(errno);
  throw std::runtime_error(fmt::format("cannot write the report: {}", cause));
}

tpl::Robust robustnessIn(const report::Result& result) {
  if (result.verdict == Verdict::Ok) return tpl::Robust::Yes;
  const bool isNot = result.verdict == Verdict::NotRobust || result.verdict == Verdict::Race;
  return isNot ? tpl::Robust::No : tpl::Robust::Unknown;
}

struct Checked {
  report::Result result;
  tpl::Robust expected = tpl::Robust::Unknown;
  tpl::LineCounts lines;
};

void compareWithHeader(const std::string& file, const tpl::Expectation& expectation,
                       Checked& checked) {
  const auto warn = [&](const std::string& text) {
    fmt::print(stderr, "{} {}\n", report::printable(file), text);
  };
  for (const std::string& warning : expectation.warnings) warn(warning);
  checked.expected = expectation.robust;
  if (checked.expected == tpl::Robust::Unknown) return;
  const tpl::Robust found = robustnessIn(checked.result);
  const char* claim = checked.expected == tpl::Robust::Yes ? "robust" : "not robust";
  const char* judgement = found == checked.expected ? "agrees with" : "does not bear out";
  checked.result.remarks.push_back(fmt::format("this {} the header's claim: {}", judgement, claim));
  if (found != checked.expected) {
    warn(fmt::format("MISMATCH: expected: {} ; result: {}", nameOf(checked.expected),
                     nameOf(found)));
  }
}

// A bad file gives an `error`, so that the others are still checked.
Checked checkFile(const std::string& file, const Settings& settings, const TplOptions& options) {
  Checked checked;
  try {
    const Clock::time_point start = Clock::now();
    const std::string text = report::readInput(file);
    checked.lines = tpl::countLines(text);
    const tpl::Source source = tpl::parse(text);
    const double parseSeconds = secondsSince(start);
    checked.result = tpl::checkRobustness(source, file, settings, settings.maxMemoryMiB);
    checked.result.buildSeconds = parseSeconds;
    tpl::Question claim = tpl::questionOf(settings);
    claim.isObservational = options.claimIsObservational.value_or(settings.observational);
    compareWithHeader(file, tpl::readExpectation(text, claim), checked);
  } catch (const tpl::SyntaxError& error) {
    checked.result = tpl::resultOf(error, file, settings);
  } catch (const std::runtime_error& error) {
    checked.result = {.verdict = Verdict::Error,
                      .model = settings.search.model,
                      .findings = {{.message = error.what()}}};
  }
  return checked;
}

// Rocker's columns. Its two middle stages, Spin and the C compiler, take no time here.
constexpr const char* kHeading = "Program\tTPL\tSpin\tCompile\tPan\tRes\tExpected\t#T\t#LoC\n";

void printRow(const std::string& file, const Checked& checked) {
  const report::Result& result = checked.result;
  const tpl::Robust found = robustnessIn(result);
  write(fmt::format("{}\t{:.1f}\t0.0\t0.0\t{:.1f}\t{}\t{}\t{}\t{}\n", report::printable(file),
                    result.buildSeconds, result.exploreSeconds, nameOf(found),
                    nameOf(checked.expected), checked.lines.threads, checked.lines.code));
  if (found == tpl::Robust::Unknown) {
    fmt::print(stderr, "{}:\n{}", report::printable(file), report::toTerminal(result, false));
  } else if (checked.expected == tpl::Robust::Unknown) {
    fmt::print(stderr, "{} has no expectation for this model and notion\n",
               report::printable(file));
  }
}

void printReport(const std::string& file, const report::Result& result, const Settings& settings) {
  write(fmt::format("== {}\n{}\n", report::printable(file),
                    report::toTerminal(result, settings.colour || report::wantsColour(stdout))));
}

void printTally(const suite::Totals& totals, std::size_t files) {
  std::vector<std::string> counts;
  counts.reserve(totals.verdicts.size());
  for (const auto& [verdict, count] : totals.verdicts) {
    counts.push_back(fmt::format("{} {}", count, nameOf(verdict)));
  }
  write(fmt::format("{}: {}\n", report::counted(files, "file"), fmt::join(counts, ", ")));
}

int checkSuite(const std::vector<std::string>& files, Settings settings,
               const TplOptions& options) {
  if (report::wantsGraphs(settings)) {
    throw UsageError("--dot and --print-executions need a single file, and no table");
  }
  const Clock::time_point start = Clock::now();
  const bool isForPeople = settings.format == Format::Human && !options.printsTable;
  if (options.printsTable) write(kHeading);
  std::vector<suite::Test> tests;
  suite::Outcomes outcomes;
  for (const std::string& file : files) {
    const Checked checked = checkFile(file, settings, options);
    if (options.printsTable) printRow(file, checked);
    if (isForPeople) printReport(file, checked.result, settings);
    tests.push_back({.name = file, .group = "robust"});
    std::optional<suite::Outcome>& outcome =
        outcomes.emplace_back(suite::parseOutcome(report::toJson(checked.result, false)));
    outcome->report = report::toTerminal(checked.result, false);
    outcome->seconds = checked.result.buildSeconds + checked.result.exploreSeconds;
  }

  const suite::Totals totals(outcomes, settings.allowIncomplete);
  if (isForPeople) printTally(totals, files.size());
  if (files.size() > 1) settings.subject = report::counted(files.size(), "TPL program");
  const std::string failure =
      suite::writeRecords(tests, outcomes, {.settings = settings}, secondsSince(start));
  if (!failure.empty()) throw std::runtime_error(failure);
  write("");
  return totals.exitCode;
}

int emitPromela(const std::vector<std::string>& files, const Settings& settings,
                const TplOptions& options) {
  if (files.size() > 1) throw UsageError("--emit writes one model; give just one file");
  if (settings.format != Format::Human || options.printsTable || report::wantsDocument(settings) ||
      report::wantsGraphs(settings)) {
    throw UsageError("--emit makes no search, so it takes no option for the result's form");
  }
  try {
    write(tpl::toPromela(tpl::parse(report::readInput(files[0])), tpl::questionOf(settings)));
    return 0;
  } catch (const tpl::SyntaxError& error) {
    return report::print(tpl::resultOf(error, files[0], settings), settings);
  }
}

}  // namespace

int checkRobustnessOfTpl(const CheckArguments& arguments, const TplOptions& options,
                         const std::vector<std::string>& trailing) {
  const Settings& settings = arguments.settings;
  requireInterpretable(arguments, trailing, "a TPL program");
  if (settings.search.model == MemoryModel::Tso) {
    throw UsageError("a TPL program's robustness is decided against ra, rc20 or sc, not tso");
  }
  if (settings.unroll != 0 || settings.search.maxExecutions != 0 ||
      settings.search.maxPreemptions != kAnyPreemptions) {
    throw UsageError(
        "a TPL program's robustness is decided from its states, with no --unroll, "
        "--max-executions or --max-preemptions");
  }
  const std::vector<std::string>& files = arguments.files;
  if (options.emitsPromela) return emitPromela(files, settings, options);
  if (files.size() > 1 || options.printsTable) return checkSuite(files, settings, options);
  if (!settings.dotFile.empty()) requireWritable(settings.dotFile, files);
  return report::print(checkFile(files[0], settings, options).result, settings);
}

}  // namespace heddle::cli
