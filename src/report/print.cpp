#include "report/print.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "report/document.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

bool write(std::FILE* stream, const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

bool writeFile(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "w");
  if (file == nullptr) return false;
  const bool written = write(file, text);
  return std::fclose(file) == 0 && written;
}

int failToWrite(const std::string& what) {
  const char* cause = std::strerror(errno);
  write(stderr, fmt::format("error: cannot write {}: {}\n", printable(what), cause));
  return exitCodeOf(Verdict::Error, false);
}

int exitCodeFor(const Result& result, const Settings& settings) {
  return exitCodeOf(result.verdict, settings.allowIncomplete || result.isTolerated);
}

Result errorResult(const std::string& message, const Settings& settings) {
  return {.verdict = Verdict::Error,
          .model = settings.search.model,
          .findings = {{.verdict = Verdict::Error, .message = message}},
          .buildSeconds = settings.buildSeconds};
}

Document documentOf(const Result& result, const Settings& settings) {
  if (!wantsDocument(settings)) return {};
  const std::string subject = settings.subject.empty() ? "check" : settings.subject;
  const double seconds = result.buildSeconds + result.exploreSeconds;
  return {.subject = subject,
          .checks = {{.name = subject,
                      .group = "heddle",
                      .result = result,
                      .json = settings.htmlFile.empty() ? "" : toJson(result, false, true),
                      .report = toTerminal(result, false),
                      .seconds = seconds}},
          .verdict = result.verdict,
          .exitCode = exitCodeFor(result, settings),
          .seconds = seconds,
          .allowsIncomplete = settings.allowIncomplete};
}

// Empty where there is none, so that an earlier one is not applied by mistake.
std::string patchOf(const Result& result) {
  if (result.relaxation) return result.relaxation->patch;
  return result.findings.empty() || !result.findings[0].fix ? "" : result.findings[0].fix->patch;
}

int printResult(const Result& result, const Settings& settings) {
  const Document document = documentOf(result, settings);
  const std::string failure = writeDocument(document, settings);

  std::FILE* stream = stdout;
  std::string text;
  if (settings.format == Format::Json) {
    text = toJson(result, settings.printExecutions);
  } else if (settings.format != Format::Human) {
    text = settings.format == Format::Junit ? toJunit(document) : toSarif(document);
  } else {
    if (result.verdict == Verdict::Error) stream = stderr;
    text = result.output;
    if (!text.empty() && text.back() != '\n') text += '\n';
    if (settings.printExecutions) text += toListing(result.graphs);
    text += toTerminal(result, settings.colour || wantsColour(stream));
  }
  int exitCode = write(stream, text) ? exitCodeFor(result, settings) : failToWrite("the report");
  // The report still stands, since a long search may have led to it.
  if (!failure.empty()) {
    write(stderr, fmt::format("error: {}\n", printable(failure)));
    exitCode = exitCodeOf(Verdict::Error, false);
  }
  if (!settings.patchFile.empty() && !writeFile(settings.patchFile, patchOf(result))) {
    exitCode = failToWrite(settings.patchFile);
  }
  if (!settings.resultFile.empty() &&
      !writeFile(settings.resultFile,
                 toJson(result, settings.printExecutions, settings.wantsPicture()))) {
    return failToWrite(settings.resultFile);
  }
  if (!settings.receiptFile.empty() && !writeFile(settings.receiptFile, std::to_string(exitCode))) {
    return failToWrite(settings.receiptFile);
  }
  return exitCode;
}

}  // namespace

int print(const Result& result, const Settings& settings) {
  if (!settings.dotFile.empty() && result.verdict != Verdict::Error &&
      !writeFile(settings.dotFile, toDot(result.graphs))) {
    const char* cause = std::strerror(errno);
    return printError(fmt::format("cannot write `{}`: {}", settings.dotFile, cause), settings);
  }
  return printResult(result, settings);
}

int printError(const std::string& message, const Settings& settings) {
  return printResult(errorResult(message, settings), settings);
}

bool wantsColour(std::FILE* stream) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(fileno(stream)) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

bool wantsGraphs(const Settings& settings) {
  return settings.printExecutions || !settings.dotFile.empty();
}

}  // namespace heddle::report
