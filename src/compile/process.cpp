#include "compile/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

#include "compile/error.hpp"

namespace heddle::compile {

namespace {

Subprocess start(const Command& command, const Tool& tool, Streams streams) try {
  if (!tool) return Subprocess::spawn(command, streams);
  return Subprocess::fork([&] { return tool(command); }, streams);
} catch (const std::system_error& error) {
  throw BuildError(error.what());
}

// Leaves out the line breaks at the end.
std::string readOutput(const Descriptor& file) {
  std::string text;
  readToEnd(file, text);
  return text.erase(text.find_last_not_of('\n') + 1);
}

}  // namespace

Process::Process(const Command& command, const Tool& tool) {
  Pipe pipe = makePipe();
  child_ = start(command, tool, Streams::capturedIn(pipe.writer.number()));
  output_ = std::move(pipe.reader);
}

Finished Process::wait() {
  std::string output = readOutput(output_);
  const ExitStatus status = child_.wait();
  if (status.signal != 0) output += fmt::format("\n({})", strsignal(status.signal));
  return {status.succeeded(), status.signal, std::move(output)};
}

Finished run(const Command& command, const Tool& tool) {
#ifdef __SANITIZE_ADDRESS__
  constexpr bool kMayLeak = false;  // as the tools do, to save time
#else
  constexpr bool kMayLeak = true;
#endif
  if (!tool || !kMayLeak) return Process(command, tool).wait();
  const Descriptor output = makeMemoryFile();
  std::fflush(nullptr);
  const Descriptor savedOutput(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  const Descriptor savedErrors(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
  dup2(output.number(), STDOUT_FILENO);
  dup2(output.number(), STDERR_FILENO);
  const bool succeeded = tool(command) == 0;
  dup2(savedOutput.number(), STDOUT_FILENO);
  dup2(savedErrors.number(), STDERR_FILENO);
  lseek(output.number(), 0, SEEK_SET);
  return {.succeeded = succeeded, .output = readOutput(output)};
}

bool runInFront(const Command& command, const Tool& tool) {
  const ExitStatus status = start(command, tool, {}).wait();
  if (status.signal != 0) {
    throw BuildError(fmt::format("`{}` failed: {}", command.front(), strsignal(status.signal)));
  }
  return status.succeeded();
}

std::string asArgument(const std::filesystem::path& path) {
  const std::string& text = path.native();
  return text.starts_with('-') || text.starts_with('@') ? "./" + text : text;
}

}  // namespace heddle::compile
