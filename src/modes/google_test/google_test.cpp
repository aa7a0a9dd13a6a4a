#include "modes/google_test/google_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "diagnostics/symbolizer.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/machine.hpp"

namespace heddle::runtime {
namespace {

// testing::TestPartResult::Type.
enum class Part : std::uint8_t { Success, NonFatalFailure, FatalFailure, Skip };

// GoogleTest may blame a line that is not on the stack, such as that of an EXPECT_CALL.
std::string describe(const char* file, int line, std::string_view message, const CallStack& stack) {
  while (message.starts_with('\n')) message.remove_prefix(1);
  while (message.ends_with('\n')) message.remove_suffix(1);
  if (file == nullptr || line < 0 || machine.overridesOrders)
    return fmt::format("the test fails\n{}", message);
  const report::SourcePosition shown = Symbolizer().positionOf(stack);
  const bool isShown =
      shown.line == static_cast<std::uint32_t>(line) &&
      std::filesystem::path(shown.file).filename() == std::filesystem::path(file).filename();
  if (isShown) return fmt::format("an expectation fails\n{}", message);
  return fmt::format("the expectation at {}:{} fails\n{}", displayPath(file), line, message);
}

}  // namespace

bool isGoogleTest() {
  return std::ranges::any_of(image().callRelocations, [](const ElfW(Rela) & relocation) {
    const char* name = image().names + image().symbols[ELF64_R_SYM(relocation.r_info)].st_name;
    return std::string_view(name) == "__heddle_google_test_run";
  });
}

bool runsNoGoogleTest(const std::vector<std::string>& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument == "--gtest_list_tests" || argument == "--gtest_list_tests=1" ||
           argument == "--gtest_list_tests=true" || argument == "--help";
  });
}

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// Only an executable that calls RUN_ALL_TESTS imports this.
void __heddle_google_test_run() {}

// Returns whether GoogleTest need not record the result. Threads would race to record a SUCCEED.
bool __heddle_google_test_result(int type, const char* file, int line, const char* message) {
  const auto part = static_cast<Part>(type);
  if (part == Part::Success) return true;
  if (part == Part::Skip) {
    noteAssumptionAt(heddle::report::kTestSkipped,
                     reinterpret_cast<Address>(__builtin_return_address(0)));
    return false;
  }
  fail(heddle::Verdict::Assertion, describe(file, line, message, here().stack));
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
