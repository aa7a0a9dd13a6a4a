// Turns the program's crashes into findings, and watches for a run that does not end.
#pragma once

namespace heddle::runtime {

void installSignalHandlers();
// That does this too, but a child process inherits no timer.
void startWatchdog();

}  // namespace heddle::runtime
