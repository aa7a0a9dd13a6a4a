// One search in the threads of this process. Observers and a list of failures need that, since a
// forked worker could not reach them. The work is shared by workers::Dispatcher, as it is among
// processes.
#pragma once

#include "protocol/failure_list.hpp"

namespace heddle::protocol {

// Throws what `explore` does.
[[nodiscard]] Conclusion exploreInThreads(const detail::Builder& build, const Config& config,
                                          ObserverList& observers, std::uint32_t maxEvents = 0);

}  // namespace heddle::protocol
