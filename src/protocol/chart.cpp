#include "protocol/chart.hpp"

#include <numeric>

#include "protocol/snapshot.hpp"

namespace heddle::protocol {
namespace {

using ChartStep = report::Chart::Step;
using messages::kNoEvent;

class ChartMaker {
 public:
  ChartMaker(Machine& machine, messages::Graph& graph)
      : machine_(machine), graph_(graph), shown_(graph.width()), stepOf_(graph.size()) {
    for (ProcessId process = 0; process < graph.processes(); process++) {
      chart_.processes.push_back(machine.nameOf(process));
    }
  }

  report::Chart make(const Problem& problem) {
    for (const std::uint32_t send : problem.order) show(Stamp{send});
    // Errors come last. Nothing depends on them.
    for (const bool isError : {false, true}) {
      for (std::uint32_t index = 0; problem.isAtEnd && index < graph_.size(); index++) {
        if ((graph_[Stamp{index}].kind == messages::Kind::Error) == isError) show(Stamp{index});
      }
    }
    if (problem.kind == FailureKind::deadlock) {
      addWaits();
    } else if (problem.isOfMonitor && graph_.processes() > 0) {
      const std::uint32_t latest = chart_.steps.empty() ? 0 : chart_.steps.back().process;
      chart_.steps.push_back({.kind = ChartStep::Kind::Failure,
                              .process = problem.process.value_or(latest),
                              .text = problem.message,
                              .position = problem.position});
    }
    return std::move(chart_);
  }

 private:
  // How many events must happen before it. Sorting by that puts each after all of those.
  std::uint32_t heightOf(Stamp stamp) {
    const ConstView before = precedenceOf(stamp);
    return std::accumulate(before, before + graph_.width(), 0U);
  }

  // The order of mailbox sends takes cubic time, so a very long chart is only in causal order.
  ConstView precedenceOf(Stamp stamp) {
    constexpr std::uint32_t kMostOrdered = 1000;
    return graph_.size() <= kMostOrdered ? machine_.delivery().precedence(graph_, stamp, {})
                                         : graph_.causalPrefixOf(stamp);
  }

  // With whatever must come before it.
  void show(Stamp stamp) {
    const ConstView before = precedenceOf(stamp);
    std::vector<std::pair<std::uint32_t, Stamp>> due;
    for (ProcessId process = 0; process < graph_.processes(); process++) {
      while (shown_[process] < before[process]) {
        due.emplace_back(0, graph_.eventsOf(process)[shown_[process]++]);
      }
    }
    for (auto& [height, event] : due) height = heightOf(event);
    std::ranges::sort(due);
    for (const auto& [height, event] : due) addStep(event);
  }

  void addStep(Stamp stamp) {
    const messages::Event& event = graph_[stamp];
    const Node node = machine_.nodeOf(event);
    ChartStep step{.process = event.process, .position = positionOf(node.site)};
    switch (event.kind) {
      case messages::Kind::Send:
        step.kind = ChartStep::Kind::Send;
        step.text = describeMessage(machine_, event) + (event.isCopy ? " (duplicate)" : "");
        step.peer = event.to;
        step.isLost = !event.isDeliverable();
        break;
      case messages::Kind::Receive:
        step.kind = event.partner == kNoEvent ? ChartStep::Kind::Timeout : ChartStep::Kind::Receive;
        if (event.partner == kNoEvent) break;
        step.cause = stepOf_[indexOf(event.partner)];
        step.text = chart_.steps[*step.cause].text;
        step.peer = graph_[event.partner].process;
        break;
      case messages::Kind::Choice:
        step.kind = ChartStep::Kind::Choice;
        step.text = machine_.behaviourOf(event.process).choicesAt(event.node)[event.value];
        break;
      case messages::Kind::Fate:
        if (event.fault != messages::Fault::Crash) return;
        step.kind = ChartStep::Kind::Crash;
        step.text = node.kind == Node::Kind::CrashPoint ? "and recovers" : "for good";
        break;
      case messages::Kind::Error:
        step.kind = ChartStep::Kind::Failure;
        step.text = machine_.behaviourOf(event.process).problemAt(event.node).message;
        break;
    }
    stepOf_[indexOf(stamp)] = chart_.steps.size();
    chart_.steps.push_back(std::move(step));
  }

  void addWaits() {
    for (ProcessId process = 0; process < graph_.processes(); process++) {
      if (const Node* const receive = machine_.findDeadlock(graph_, process)) {
        chart_.steps.push_back({.kind = ChartStep::Kind::Wait,
                                .process = process,
                                .position = positionOf(receive->site)});
      }
    }
  }

  Machine& machine_;
  messages::Graph& graph_;
  report::Chart chart_;
  std::vector<Step> shown_;
  std::vector<std::uint32_t> stepOf_;  // by stamp
};

}  // namespace

report::Chart chartOf(Machine& machine, messages::Graph& graph, const Problem& problem) {
  return ChartMaker(machine, graph).make(problem);
}

}  // namespace heddle::protocol
