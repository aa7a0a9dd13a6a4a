// The files that options name for Heddle to write.
#pragma once

#include <string>
#include <string_view>

#include "options/settings.hpp"

namespace heddle::options {

// The absolute path of `file`, since a replay or a test may run in another folder. Throws
// std::runtime_error if it cannot be written, is an input, or is already named for another report,
// so that no long search is wasted.
[[nodiscard]] std::string checkedOutputFile(std::string_view flag, const std::string& file,
                                            const Settings& settings);

// Copies the names of the files that receive the result beside the normal report, as --html does.
void copyReportFiles(const Settings& from, Settings& to);

}  // namespace heddle::options
