// Seeks stronger memory orders that repair the bug which a check has found.
#pragma once

#include "diagnostics/reporter.hpp"

namespace heddle::runtime {

// Gives the finished result's bug a fix, if the settings ask for one. It runs this executable again
// for each candidate run, and leaves the verdict and the counts alone.
void addFix(Reporter& reporter);

}  // namespace heddle::runtime
