// Saves a graph of messages as Subtree::events, and rebuilds it, for workers and files.
#pragma once

#include "protocol/machine.hpp"

namespace heddle::messages {
[[nodiscard]] std::string encodeEvents(const Graph& graph);
}

namespace heddle::protocol {

// Fills the empty graph. Returns false unless the bytes are of a consistent graph of this system.
[[nodiscard]] bool decodeEvents(std::string_view bytes, Machine& machine, messages::Graph& graph);

}  // namespace heddle::protocol
