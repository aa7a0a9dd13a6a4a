// GoogleTest, as compile/passes/google_test.cpp has prepared it.
#pragma once

#include <string>
#include <vector>

namespace heddle::runtime {

[[nodiscard]] bool isGoogleTest();
// Whether this command line asks only for the list of tests or for help.
[[nodiscard]] bool runsNoGoogleTest(const std::vector<std::string>& arguments);

}  // namespace heddle::runtime
