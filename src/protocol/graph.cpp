// The queries on an ExecutionGraph, the copy of an execution that users get.
#include <fmt/core.h>

#include <array>
#include <heddle/protocol/graph.hpp>
#include <set>

namespace heddle::protocol {

std::vector<EventId> ExecutionGraph::unread_sends() const {
  std::set<EventId> unread;
  for (int process = 0; process < std::ssize(processes); process++) {
    for (int index = 0; index < std::ssize(processes[process]); index++) {
      const GraphEvent& event = processes[process][index];
      if (event.kind == GraphEvent::Kind::send && !event.lost) unread.insert({process, index});
    }
  }
  for (const std::vector<GraphEvent>& events : processes) {
    for (const GraphEvent& event : events) {
      if (event.source) unread.erase(*event.source);
    }
  }
  return {unread.begin(), unread.end()};
}

// Sources and choices decide all the rest.
std::string ExecutionGraph::key() const {
  std::string text;
  for (const std::vector<GraphEvent>& events : processes) {
    if (&events != processes.data()) text += '/';
    for (const GraphEvent& event : events) {
      switch (event.kind) {
        case GraphEvent::Kind::send:
          text += fmt::format("s{}", event.to);
          break;
        case GraphEvent::Kind::recv:
          text += event.source ? fmt::format("r{}.{}", event.source->process, event.source->index)
                               : "t";
          break;
        case GraphEvent::Kind::nondet:
          text += event.chosen ? fmt::format("n{}", *event.chosen) : "n";
          break;
        case GraphEvent::Kind::fault:
          text += fmt::format("f{}", static_cast<int>(event.fault));
          break;
        case GraphEvent::Kind::error:
          text += 'e';
          break;
      }
    }
  }
  return text;
}

const char* to_string(Delivery delivery) {
  return std::array{"asyn", "p2p", "cd", "mbox"}.at(static_cast<std::size_t>(delivery));
}

const char* to_string(Fault fault) {
  return std::array{"none", "loss", "duplication", "crash"}.at(static_cast<std::size_t>(fault));
}

const char* to_string(ExecutionKind outcome) {
  constexpr std::array kNames = {"full", "blocked", "error", "nonterminating"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

}  // namespace heddle::protocol
