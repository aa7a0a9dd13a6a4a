// The names by which `heddle` and an executable that `heddle cc` linked communicate.
#pragma once

namespace heddle {

// The executable exports this symbol. It lists the shared libraries that were copied into the
// executable. A zero byte ends each name, and a second one ends the list.
constexpr const char* kProjectSymbol = "__heddle_project";

// The user sets these. The first holds options as for `heddle check`, and the second is `auto`,
// `check` or `plain`.
constexpr const char* kOptionsVariable = "HEDDLE_OPTIONS";
constexpr const char* kRunVariable = "HEDDLE_RUN";
// As kRunVariable, but for one process, whose children do not inherit it.
constexpr const char* kStageVariable = "HEDDLE_STAGE";

// heddle launch KIND EXECUTABLE ARGV...
constexpr const char* kLaunchCommand = "launch";
constexpr const char* kProgramKind = "program";
constexpr const char* kGoogleTestKind = "google-test";

}  // namespace heddle
