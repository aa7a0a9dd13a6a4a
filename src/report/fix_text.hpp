// Draws a fix for a terminal, and reads the changed lines back from its patch.
#pragma once

#include <string>

#include "report/palette.hpp"
#include "report/result.hpp"

namespace heddle::report {

// The list of changes, and the patch. The patch keeps its tabs and margins, so that `patch` can
// read the report as it is.
[[nodiscard]] std::string drawChanges(const Fix& fix, Palette paint);

// The lines that the patch changes. It replaces each by one line, and adds or removes none.
[[nodiscard]] std::vector<Edit> editsIn(const Fix& fix);

}  // namespace heddle::report
