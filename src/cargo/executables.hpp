// Makes executables from their recipes.
#pragma once

#include "cargo/request.hpp"

namespace heddle::cargo {

// Several at once, each in a process of its own. Leaves alone those that are up to date.
void makeExecutables(const std::vector<Program>& programs, const std::filesystem::path& tools,
                     const BuildRequest& request);

}  // namespace heddle::cargo
