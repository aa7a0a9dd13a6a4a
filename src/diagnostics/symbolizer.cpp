#include "diagnostics/symbolizer.hpp"

#include <fmt/format.h>
#include <link.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <span>

#include "diagnostics/function_names.hpp"
#include "report/library_files.hpp"
#include "report/text.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kUnknown = "??";

bool containsAny(std::string_view text, std::span<const char* const> parts) {
  return std::ranges::any_of(
      parts, [&](const char* part) { return text.find(part) != std::string_view::npos; });
}

// Removes ":number" from the end of `text`.
std::uint32_t takeNumber(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  std::uint32_t number = 0;
  if (colon == std::string_view::npos) return 0;
  std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
  text = text.substr(0, colon);
  return number;
}

// Each frame is two lines: the function, and file:line:column.
std::vector<report::Frame> parseFrames(std::string_view answer) {
  const std::vector<std::string_view> lines = report::linesOf(answer);
  std::vector<report::Frame> frames;
  for (std::size_t index = 0; index + 1 < lines.size(); index += 2) {
    if (lines[index] == kUnknown) continue;
    std::string_view file = lines[index + 1];
    const std::uint32_t column = takeNumber(file);
    const std::uint32_t line = takeNumber(file);
    frames.push_back({.function = readableFunction(lines[index]),
                      .position = {displayPath(std::string(file)), line, column},
                      .library = line == 0 || report::isLibraryFile(file)});
  }
  return frames;
}

Address executableLoadBias() {
  Address bias = 0;
  const auto takeFirst = [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
    *static_cast<Address*>(result) = object->dlpi_addr;
    return 1;
  };
  dl_iterate_phdr(takeFirst, &bias);
  return bias;
}

}  // namespace

std::string displayPath(const std::string& file) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::canonical(file, error);
  if (error) return file;
  const std::filesystem::path folder = std::filesystem::current_path(error);
  const std::filesystem::path relative = whole.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? whole : relative;
}

std::vector<report::Frame> Symbolizer::framesOf(const CallStack& stack) {
  std::vector<report::Frame> frames;
  for (const Address returnAddress : stack) {
    const std::vector<report::Frame>& inlined = framesAt(returnAddress - 1);
    frames.insert(frames.end(), inlined.begin(), inlined.end());
  }
  return frames;
}

report::SourcePosition Symbolizer::positionOf(const CallStack& stack) {
  report::SourcePosition fallback;
  for (const Address returnAddress : stack) {
    for (const report::Frame& frame : framesAt(returnAddress - 1)) {
      if (!frame.library) return frame.position;
      if (!fallback.isKnown()) fallback = frame.position;
    }
  }
  return fallback;
}

bool Symbolizer::isBookkeeping(const CallStack& stack) {
  constexpr std::array kFiles = {"/std/src/thread/",
                                 "/std/src/panicking.rs",
                                 "/heddle/loom/src/thread.rs",
                                 "/heddle/loom/src/local.rs",
                                 "/heddle/loom/src/lazy_static.rs",
                                 "/std/src/rt.rs",
                                 "/std/src/io/",
                                 "/std/src/sys/thread",
                                 "/bits/std_thread.h",
                                 "/googletest/src/g",
                                 "/googlemock/src/g",
                                 "/gtest-port.h",
                                 "/gmock-spec-builders.h"};
  for (const Address returnAddress : stack) {
    for (const report::Frame& frame : framesAt(returnAddress - 1)) {
      if (!frame.library) return false;
      if (containsAny(frame.position.file, kFiles)) return true;
    }
  }
  return false;
}

report::Frame Symbolizer::functionAt(Address entry) { return framesAt(entry).back(); }

const std::vector<report::Frame>& Symbolizer::framesAt(Address instruction) {
  std::vector<report::Frame>& frames = known_[instruction];
  if (!frames.empty()) return frames;
  if (const std::optional<std::string> answer = ask(instruction)) frames = parseFrames(*answer);
  if (frames.empty()) {
    frames.push_back({.function = fmt::format("{:#x}", instruction - loadBias_), .library = true});
  }
  return frames;
}

std::optional<std::string> Symbolizer::ask(Address instruction) {
  if (process_.id() == 0 && trouble_.empty()) start();
  if (!trouble_.empty()) return {};
  // A socket rather than a pipe, so that a dead symbolizer causes no SIGPIPE.
  const std::string question = fmt::format("{:#x}\n", instruction - loadBias_);
  ssize_t count =
      TEMP_FAILURE_RETRY(send(socket_.number(), question.data(), question.size(), MSG_NOSIGNAL));
  std::string answer;
  std::array<char, 4096> buffer{};
  while (count > 0) {
    count = TEMP_FAILURE_RETRY(recv(socket_.number(), buffer.data(), buffer.size(), 0));
    if (count > 0) answer.append(buffer.data(), static_cast<std::size_t>(count));
    if (answer.ends_with("\n\n")) return answer;
  }
  trouble_ = fmt::format("source lines are missing because `{}` failed", symbolizerProgram());
  return {};
}

void Symbolizer::start() {
  if (executable_.empty()) {
    executable_ = fmt::format("/proc/{}/exe", getpid());
    loadBias_ = executableLoadBias();
  }
  try {
    auto [ours, theirs] = makeSocketPair();
    // Variables could change the form of its answers, or send it to a debuginfod server.
    process_ = Subprocess::spawn({symbolizerProgram(), "--obj=" + executable_},
                                 {theirs.number(), theirs.number(), Streams::kNull},
                                 /*inheritsEnvironment=*/false);
    socket_ = std::move(ours);
  } catch (const std::system_error& error) {
    trouble_ =
        fmt::format("source lines are missing because `{}` cannot be run ({}); install llvm-22",
                    symbolizerProgram(), error.code().message());
  }
}

}  // namespace heddle::runtime
