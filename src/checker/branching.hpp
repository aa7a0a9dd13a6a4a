// The source lines at which a search branches most.
#pragma once

#include <span>

#include "diagnostics/reporter.hpp"
#include "explore/subtree.hpp"
#include "runtime/core/checked_program.hpp"

namespace heddle::runtime {

// From Estimate::branches. The line with the greatest share comes first.
[[nodiscard]] std::vector<report::Label> findBranchingLines(CheckedProgram& program,
                                                            Reporter& reporter,
                                                            std::span<const Subtree> branches);

}  // namespace heddle::runtime
