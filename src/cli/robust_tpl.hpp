// `heddle robust` for TPL files.
#pragma once

#include <optional>

#include "cli/check.hpp"

namespace heddle::cli {

struct TplOptions {
  std::optional<bool> claimIsObservational;  // of the header's claims; by default as the search
  bool printsTable = false;
  bool emitsPromela = false;
};

// Prints the results and returns the exit code. Throws UsageError.
[[nodiscard]] int checkRobustnessOfTpl(const CheckArguments& arguments, const TplOptions& options,
                                       const std::vector<std::string>& trailing);

}  // namespace heddle::cli
