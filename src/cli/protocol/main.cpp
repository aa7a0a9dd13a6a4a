// heddle::protocol::run, the ready-made `main` that gives a protocol Heddle's options and reports.
#include "cli/protocol/check.hpp"
#include "cli/protocol/watchdog.hpp"
#include "report/print.hpp"

namespace heddle::cli {
namespace {

int checkProtocol(const protocol::detail::Builder& build, const ProtocolArguments& arguments) {
  ProtocolCheck check(build, arguments);
  std::optional<report::Result> result;
  {
    const Watchdog watchdog(arguments.settings);
    result = check.run();
  }
  if (!result) return 0;
  const int exitCode = report::print(*result, arguments.settings);
  if (exitCode != exitCodeOf(Verdict::Error, false)) check.cleanUp();
  return exitCode;
}

}  // namespace
}  // namespace heddle::cli

int heddle::protocol::detail::run(int argc, const char* const* argv, const Builder& build,
                                  const CommandLine& command, const char* header) {
  cli::ProtocolArguments arguments;
  try {
    arguments.header = header;
    std::vector<std::string> words(argv, argv + argc);
    if (words.empty()) words.emplace_back("protocol");
    if (!cli::parseProtocolArguments(words, command, arguments)) return 0;
    return cli::checkProtocol(build, arguments);
  } catch (const std::exception& error) {
    return report::print({.verdict = Verdict::Error,
                          .findings = {{.verdict = Verdict::Error, .message = error.what()}},
                          .protocol = report::ProtocolCounts{}},
                         arguments.settings);
  }
}
