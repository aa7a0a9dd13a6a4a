// What an executable that `heddle cc` linked has in common with `heddle`.
#pragma once

namespace heddle {

// The executable exports this. It lists the shared libraries that were copied into it, each ended
// by a zero byte, and then has another.
constexpr const char* kProjectSymbol = "__heddle_project";

// The user's: options as for `heddle check`, and one of `auto`, `check` and `plain`.
constexpr const char* kOptionsVariable = "HEDDLE_OPTIONS";
constexpr const char* kRunVariable = "HEDDLE_RUN";
// As kRunVariable, but for one process, whose children do not inherit it.
constexpr const char* kStageVariable = "HEDDLE_STAGE";

// heddle launch KIND EXECUTABLE ARGV...
constexpr const char* kLaunchCommand = "launch";
constexpr const char* kProgramKind = "program";
constexpr const char* kGoogleTestKind = "google-test";

// The assumption that tells the runner of a suite that a test called GTEST_SKIP.
constexpr const char* kSkipAssumption = "the test skips itself here";

}  // namespace heddle
