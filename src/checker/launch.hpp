// Decides how an executable that `heddle cc` linked is run.
//
// A build runs some of what it links: configure probes and generators. They want real files and
// their own exit status, and cannot be told from tests. So each run begins as a check, which has no
// effects. If the program starts no thread and has no bug, it is then run plainly, once. A plain
// run that comes to a thread turns back into a check, so that no thread ever runs unchecked.
#pragma once

#include "report/result.hpp"

namespace heddle::runtime {

// Before the program starts, and before this library's own constructors. Returns whether the run is
// plain. It may instead hand the process over to `heddle`, which reads options and runs suites.
[[nodiscard]] bool launch(char** argv);

// False for a probe or a query, and if the user has asked for a plain run.
[[nodiscard]] bool mayBeTest();

// The running program ends with this status, which is not 0.
void noteExitStatus(int status);

// Returns only if the result is to be printed.
void concludeLaunch(const report::Result& result);

// For a plain run that has come to something that only a check can do.
[[noreturn]] void restartAsCheck();

}  // namespace heddle::runtime
