// A check that is a candidate run of other memory orders. fixes/candidate_file.hpp has the terms.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

[[gnu::visibility("hidden")]] inline bool isCandidateRun = false;

// Before start-up. Throws std::runtime_error.
void beginCandidateRun(const std::string& candidateFile);

// Gives the running thread's access or fence the orders that the plan has for its call stack.
void overrideOrders(Action& action, Address address);

}  // namespace heddle::runtime
