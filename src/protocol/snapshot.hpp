// The search's graphs in the form that users see.
#pragma once

#include <heddle/protocol/graph.hpp>

#include "protocol/machine.hpp"

namespace heddle::protocol {

[[nodiscard]] inline EventId idOf(const messages::Event& event) {
  return {event.process, static_cast<int>(event.step)};
}

[[nodiscard]] std::string describeMessage(Machine& machine, const messages::Event& send);

class Snapshot final : public GraphView {
 public:
  // With `isLastOpen`, the last event is shown as it is before it has an outcome.
  Snapshot(Machine& machine, const messages::Graph& graph, bool isLastOpen = false)
      : machine_(machine), graph_(graph), isLastOpen_(isLastOpen) {}

  [[nodiscard]] ExecutionGraph copy() const override;
  [[nodiscard]] const messages::Graph& graph() const { return graph_; }

 private:
  [[nodiscard]] GraphEvent copyOf(Stamp stamp) const;
  void addMessage(const messages::Event& send, GraphEvent& event) const;

  Machine& machine_;
  const messages::Graph& graph_;
  bool isLastOpen_;
};

}  // namespace heddle::protocol
