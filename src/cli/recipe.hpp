// Writes down how `heddle check` built an executable, and finds those sources again.
#pragma once

#include "compile/build.hpp"
#include "workers/recipe.hpp"
#include "workers/relocation.hpp"

namespace heddle::cli {

// For Settings::recipe. `included` are the user's other files that the build has read.
[[nodiscard]] std::string recipeFor(const compile::BuildRequest& request,
                                    const std::vector<std::filesystem::path>& included);

[[nodiscard]] compile::BuildRequest requestIn(const workers::Recipe& recipe);
[[nodiscard]] workers::Recipe relocated(workers::Recipe recipe,
                                        const workers::Relocation& relocation);

// Relative paths start from `folder` for these two.
[[nodiscard]] bool hasSources(const workers::Recipe& recipe, const std::filesystem::path& folder);
// A clause such as "`a.c` has changed", or nothing.
[[nodiscard]] std::string findChangedSource(const workers::Recipe& recipe,
                                            const std::filesystem::path& folder);

}  // namespace heddle::cli
